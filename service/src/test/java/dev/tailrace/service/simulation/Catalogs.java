package dev.tailrace.service.simulation;

import com.google.common.collect.Lists;
import dev.tailrace.service.catalog.Catalog;
import dev.tailrace.service.catalog.Column;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.catalog.Shape;
import dev.tailrace.service.catalog.Table;
import dev.tailrace.service.catalog.TableName;
import dev.tailrace.service.position.Lsn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Describes a server as one replica's catalog reader does: with the same object for as long as nothing changes. */
final class Catalogs {
    private record Structure(Instance instance, List<Lsn> ddl) {}

    private record Outlined(Structure structure, Lsn start, boolean whole) {}

    private final boolean hidesPendingStarts;
    private final Map<Instance, Instance> numbered = new HashMap<>();
    private List<Outlined> outlines = List.of();
    private Catalog catalog = new Catalog(0, List.of());

    /** A new instance's start may be unknown until capture gets there. */
    Catalogs(boolean hidesPendingStarts) {
        this.hidesPendingStarts = hidesPendingStarts;
    }

    Catalog last() {
        return catalog;
    }

    Catalog read(Server server) {
        List<Outlined> seen = new ArrayList<>();
        for (UserTable table : server.tables.values()) {
            for (CapturedRows each : table.instances) {
                boolean pending =
                        hidesPendingStarts && each.mark.isAfter(server.head().lsn());
                seen.add(new Outlined(
                        new Structure(describe(table, each), List.copyOf(each.ddl)),
                        pending ? Lsn.MAX : each.mark,
                        each.mark.equals(each.enabledAt)));
            }
        }
        if (!seen.equals(outlines)) {
            boolean sameLayout =
                    Lists.transform(seen, Outlined::structure).equals(Lists.transform(outlines, Outlined::structure));
            Map<Integer, List<Outlined>> byTable = seen.stream()
                    .collect(Collectors.groupingBy(
                            each -> each.structure().instance().tableId(), TreeMap::new, Collectors.toList()));
            outlines = seen;
            catalog = new Catalog(
                    catalog.layout() + (sameLayout ? 0 : 1),
                    byTable.values().stream().map(Catalogs::table).toList());
        }
        return catalog;
    }

    private Instance describe(UserTable table, CapturedRows instance) {
        List<Column> columns = new ArrayList<>();
        for (String name : instance.columns) {
            columns.add(new Column(
                    name, columns.size() + 1, Design.type(name), true, false, false, Lsn.MAX, Optional.empty()));
        }
        List<String> uncaptured = List.copyOf(table.columns.subList(columns.size(), table.columns.size()));
        Shape shape = new Shape(columns, List.of(0), List.of(), table.design != Design.HEAP, uncaptured, false, false);
        return numbered.computeIfAbsent(
                new Instance(
                        0,
                        instance.id,
                        instance.name,
                        table.id,
                        new TableName("dbo", table.name),
                        shape,
                        Optional.empty()),
                fresh -> fresh.withSchemaId(numbered.size() + 1));
    }

    private static Table table(List<Outlined> instances) {
        Map<Lsn, Table.Alteration> ddl = new TreeMap<>();
        List<Table.Capture> captures = new ArrayList<>();
        for (Outlined each : instances) {
            Instance instance = each.structure().instance();
            each.structure().ddl().forEach(lsn -> ddl.put(lsn, new Table.Alteration(lsn, instance.id())));
            captures.add(new Table.Capture(instance, each.start(), each.whole()));
        }
        Instance any = captures.get(0).instance();
        return new Table(any.tableId(), any.table(), false, captures, List.copyOf(ddl.values()));
    }
}
