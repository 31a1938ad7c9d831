package dev.tailrace.service.sqlserver;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.tailrace.service.catalog.Catalog;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.catalog.Table;
import dev.tailrace.service.catalog.TableName;
import dev.tailrace.service.catalog.TableSettings;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.sql.SqlSession;
import io.smallrye.mutiny.Uni;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Keeps a source's {@link Catalog} current, at the cost of one statement while nothing changes. */
final class CatalogReader {
    /** Bounds the responses that describe instances. */
    private static final int GROUP = 50;

    private final List<TableSettings> settings;
    private List<Outline> outlines = List.of();
    private Map<Outline.Structure, Description> described = Map.of();
    private Catalog catalog = new Catalog(0, List.of());
    private int lastSchemaId;

    CatalogReader(List<TableSettings> settings) {
        this.settings = settings;
    }

    Uni<Catalog> read(SqlSession sql) {
        return outline(sql).chain(seen -> settle(sql, seen));
    }

    private static Uni<List<Outline>> outline(SqlSession sql) {
        return sql.query(Outline.SQL).map(rows -> rows.stream().map(Outline::of).toList());
    }

    /** No statement sees one moment, so a change is believed only once a second look agrees with the first. */
    private Uni<Catalog> settle(SqlSession sql, List<Outline> seen) {
        if (seen.equals(outlines)) {
            return Steps.just(catalog);
        }
        Map<Outline.Structure, Description> descriptions = new HashMap<>(described);
        List<Outline.Structure> unknown = seen.stream()
                .map(Outline::structure)
                .filter(structure -> !descriptions.containsKey(structure))
                .toList();
        return Steps.each(
                        Lists.partition(unknown, GROUP),
                        group -> Metadata.read(sql, group)
                                .invoke(metadata -> group.forEach(
                                        structure -> descriptions.put(structure, describe(structure, metadata)))))
                .chain(() -> outline(sql))
                .chain(again -> again.equals(seen) ? Steps.just(adopt(seen, descriptions)) : settle(sql, again));
    }

    private Description describe(Outline.Structure structure, Metadata metadata) {
        Description fresh =
                Description.of(structure, metadata, structure.table().flatMap(this::settingsOf));
        Instance instance = described.values().stream()
                .map(Description::instance)
                .filter(old -> old.id() == structure.id() && old.withSchemaId(0).equals(fresh.instance()))
                .findFirst()
                .orElseGet(() -> fresh.instance().withSchemaId(++lastSchemaId));
        return new Description(instance, fresh.ddl());
    }

    private Catalog adopt(List<Outline> seen, Map<Outline.Structure, Description> descriptions) {
        if (seen.equals(outlines)) {
            return catalog;
        }
        Set<Outline.Structure> structures =
                seen.stream().map(Outline::structure).collect(Collectors.toSet());
        boolean sameLayout = structures.equals(described.keySet());
        if (!sameLayout) {
            descriptions.keySet().retainAll(structures);
            described = descriptions;
        }
        Map<Integer, List<Outline>> byTable = seen.stream()
                .sorted(Comparator.comparing(outline -> outline.structure().created()))
                .collect(Collectors.groupingBy(
                        outline -> outline.structure().tableId(), TreeMap::new, Collectors.toList()));
        outlines = seen;
        catalog = new Catalog(
                catalog.layout() + (sameLayout ? 0 : 1),
                byTable.values().stream().map(this::table).toList());
        return catalog;
    }

    private Table table(List<Outline> instances) {
        Map<Lsn, Table.Alteration> ddl = new TreeMap<>();
        List<Table.Capture> captures = new ArrayList<>();
        for (Outline outline : instances) {
            Description description = requireNonNull(described.get(outline.structure()));
            description.ddl().forEach(alteration -> ddl.put(alteration.lsn(), alteration));
            captures.add(new Table.Capture(description.instance(), outline.start(), outline.whole()));
        }
        Instance any = captures.get(0).instance();
        boolean hidden = instances.get(0).structure().table().isEmpty();
        return new Table(any.tableId(), any.table(), hidden, pin(any.table(), captures), List.copyOf(ddl.values()));
    }

    private List<Table.Capture> pin(TableName table, List<Table.Capture> captures) {
        return settingsOf(table)
                .flatMap(TableSettings::instance)
                .map(pinned -> List.of(captures.stream()
                        .filter(capture -> capture.instance().name().equalsIgnoreCase(pinned))
                        .findFirst()
                        .orElseGet(() -> unpinnable(captures.get(0), pinned))))
                .orElse(captures);
    }

    private static Table.Capture unpinnable(Table.Capture other, String pinned) {
        Instance it = other.instance();
        String problem =
                "The source's settings pin %s to the capture instance %s, which does not exist. Change or remove the setting."
                        .formatted(it.table(), pinned);
        return new Table.Capture(
                new Instance(
                        it.schemaId(), it.id(), it.name(), it.tableId(), it.table(), it.shape(), Optional.of(problem)),
                other.start(),
                other.whole());
    }

    private Optional<TableSettings> settingsOf(TableName table) {
        return settings.stream()
                .filter(each -> each.table().matches(table)
                        && (each.instance().isPresent() || !each.key().isEmpty()))
                .findFirst();
    }
}
