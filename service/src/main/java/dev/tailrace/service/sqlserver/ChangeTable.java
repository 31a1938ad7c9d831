package dev.tailrace.service.sqlserver;

import dev.tailrace.service.capture.ChangeRow;
import dev.tailrace.service.capture.Page;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.catalog.TableName;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.position.Coordinate;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.sql.SqlRow;
import dev.tailrace.service.sql.SqlSession;
import io.smallrye.mutiny.Uni;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a change table in the order of its clustered index. A page that starts inside a transaction takes two
 * statements, one for the rest of it and one for what follows, because only then can both seek.
 */
final class ChangeTable {
    private static final List<String> LEADING =
            List.of("t.[__$start_lsn]", "t.[__$command_id]", "t.[__$seqval]", "t.[__$operation]", "t.[__$update_mask]");
    private static final String ORDER = " ORDER BY " + String.join(", ", LEADING.subList(0, 4));

    static final String IN_RANGE =
            "t.[__$start_lsn] >= CAST(@P1 AS binary(10)) AND t.[__$start_lsn] <= CAST(@P2 AS binary(10))";
    private static final String IN_TRANSACTION = "t.[__$start_lsn] = CAST(@P1 AS binary(10)) AND ";
    private static final String AT_SEQVAL = "t.[__$seqval] = CAST(@P2 AS binary(10)) AND t.[__$operation]";
    private static final String LATER_SEQVAL = "t.[__$seqval] > CAST(@P2 AS binary(10)) OR (" + AT_SEQVAL + " > @P3)";
    private static final String AFTER_COMMAND =
            IN_TRANSACTION + "t.[__$command_id] >= @P4 AND (t.[__$command_id] > @P4 OR " + LATER_SEQVAL + ")";
    private static final String AFTER_NO_COMMAND =
            IN_TRANSACTION + "(t.[__$command_id] IS NOT NULL OR " + LATER_SEQVAL + ")";
    private static final String AT_COMMAND = IN_TRANSACTION + "t.[__$command_id] = @P4 AND " + AT_SEQVAL + " = @P3";
    private static final String AT_NO_COMMAND =
            IN_TRANSACTION + "t.[__$command_id] IS NULL AND " + AT_SEQVAL + " = @P3";

    private final String from;
    private final SelectList select;
    private final Pager pager;
    private final KeyCollisions collisions;

    ChangeTable(Instance instance) {
        from = from(instance);
        select = new SelectList(LEADING, instance.columns(), false);
        pager = new Pager(select);
        collisions = new KeyCollisions(instance);
    }

    static String from(Instance instance) {
        return "FROM cdc." + TableName.quote(instance.name() + "_CT") + " AS t WHERE ";
    }

    Uni<Page<ChangeRow>> page(SqlSession sql, Coordinate after, Lsn to, Page.Size size) {
        return following(sql, after, to, size)
                .chain(page -> collisions
                        .among(sql, after, page.rows())
                        .map(found -> found.isEmpty() ? page : mark(page, found)));
    }

    private static Page<ChangeRow> mark(Page<ChangeRow> page, Set<Lsn> colliding) {
        return new Page<>(
                page.rows().stream()
                        .map(Stored.class::cast)
                        .<ChangeRow>map(each -> new Stored(
                                each.at(),
                                each.row(),
                                each.select(),
                                colliding.contains(each.at().lsn())))
                        .toList(),
                page.more());
    }

    private Uni<Page<ChangeRow>> following(SqlSession sql, Coordinate after, Lsn to, Page.Size size) {
        if (after.isTransactionStart() || after.isTransactionEnd()) {
            return read(sql, range(after.nextLsn(), to), size);
        }
        return read(sql, clause(after, AFTER_COMMAND + ORDER, AFTER_NO_COMMAND + ORDER), size)
                .chain(rest -> {
                    if (rest.more() || !to.isAfter(after.lsn())) {
                        return Steps.just(rest);
                    }
                    Page.Size left = new Page.Size(
                            size.bytes(), Math.max(1, size.rows() - rest.rows().size()));
                    return read(sql, range(after.lsn().next(), to), left)
                            .map(next -> new Page<>(
                                    Stream.concat(rest.rows().stream(), next.rows().stream())
                                            .toList(),
                                    next.more()));
                });
    }

    Clause row(Coordinate at) {
        return clause(at, AT_COMMAND, AT_NO_COMMAND);
    }

    private Clause range(Lsn first, Lsn last) {
        return new Clause(from + IN_RANGE + ORDER, List.of(first.bytes(), last.bytes()));
    }

    private Clause clause(Coordinate at, String withCommand, String withoutCommand) {
        List<Object> key = List.of(at.lsn().bytes(), at.seqval().bytes(), (long) at.operation(), (long) at.command());
        return at.command() == Coordinate.NO_COMMAND
                ? new Clause(from + withoutCommand, key.subList(0, 3))
                : new Clause(from + withCommand, key);
    }

    private Uni<Page<ChangeRow>> read(SqlSession sql, Clause clause, Page.Size size) {
        return pager.read(sql, clause, size).map(page -> {
            List<ChangeRow> rows = new ArrayList<>(page.rows().size());
            Lsn lsn = Lsn.ZERO;
            for (SqlRow row : page.rows()) {
                Lsn read = Lsn.of(row.bytes(0));
                // One object for the whole transaction, since the cache keeps it.
                lsn = read.equals(lsn) ? lsn : read;
                int command = row.get(1) == null ? Coordinate.NO_COMMAND : row.integer(1);
                rows.add(new Stored(
                        new Coordinate(lsn, command, Lsn.of(row.bytes(2)), row.integer(3)), row, select, false));
            }
            return new Page<>(rows, page.more());
        });
    }

    private record Stored(Coordinate at, SqlRow row, SelectList select, boolean collides) implements ChangeRow {
        @Override
        public byte[] mask() {
            return row.bytes(4);
        }

        @Override
        public @Nullable Object value(int column) {
            return select.value(row, column);
        }
    }
}
