package dev.tailrace.service.sqlserver;

import com.google.common.collect.Lists;
import dev.tailrace.service.catalog.Catalog;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.catalog.Table;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.sql.SqlFailure;
import dev.tailrace.service.sql.SqlSession;
import io.smallrye.mutiny.Uni;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/**
 * Finds the instances that have rows in a range, with one statement for each group of them. A parameter switches the
 * branches on and off, so the texts depend on the catalog alone.
 */
final class Probe {
    private static final int GROUP = 250;

    /** Up to this many are cheaper to read than to ask about. */
    private static final int FEW = 2;

    private record Group(List<Instance> instances, String sql) {}

    private long layout = -1;
    private List<Group> groups = List.of();

    Uni<List<Instance>> run(SqlSession sql, Catalog catalog, List<Instance> wanted, Lsn from, Lsn to) {
        if (wanted.size() <= FEW) {
            return Steps.just(wanted);
        }
        Set<Instance> asked = new HashSet<>(wanted);
        return Steps.each(groups(catalog), group -> run(sql, group, asked, from, to))
                .map(found -> found.stream().flatMap(List::stream).toList());
    }

    private static Uni<List<Instance>> run(SqlSession sql, Group group, Set<Instance> asked, Lsn from, Lsn to) {
        List<Instance> candidates = new ArrayList<>();
        byte[] switches = new byte[group.instances().size()];
        for (int i = 0; i < switches.length; i++) {
            if (asked.contains(group.instances().get(i))) {
                switches[i] = 1;
                candidates.add(group.instances().get(i));
            }
        }
        if (candidates.size() <= FEW) {
            return Steps.just(candidates);
        }
        return sql.query(group.sql(), List.of(from.bytes(), to.bytes(), switches))
                .map(rows -> rows.stream()
                        .map(row -> group.instances().get(row.integer(0) - 1))
                        .toList())
                // Reading each by itself shows which one is in trouble, and spares the others.
                .onFailure(failure -> failure instanceof SqlFailure refused && refused.leavesConnection())
                .recoverWithItem(candidates);
    }

    private List<Group> groups(Catalog catalog) {
        if (catalog.layout() != layout) {
            List<Instance> readable = catalog.tables().stream()
                    .flatMap(table -> table.captures().stream())
                    .map(Table.Capture::instance)
                    .filter(instance -> instance.problem().isEmpty())
                    .toList();
            groups = Lists.partition(readable, GROUP).stream()
                    .map(group -> new Group(group, text(group)))
                    .toList();
            layout = catalog.layout();
        }
        return groups;
    }

    private static String text(List<Instance> instances) {
        StringJoiner branches = new StringJoiner("\nUNION ALL ");
        for (int n = 1; n <= instances.size(); n++) {
            branches.add("SELECT " + n + " WHERE SUBSTRING(@P3, " + n + ", 1) = 0x01 AND EXISTS (SELECT 1 "
                    + ChangeTable.from(instances.get(n - 1)) + ChangeTable.IN_RANGE + ")");
        }
        return branches.toString();
    }
}
