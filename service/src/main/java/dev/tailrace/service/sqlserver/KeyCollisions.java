package dev.tailrace.service.sqlserver;

import dev.tailrace.service.capture.ChangeRow;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.encoding.ChangeEncoder;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.position.Coordinate;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.sql.SqlSession;
import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds where two rows may have shared a key that only the settings vouch for. With no unique index, SQL Server records {@code SET k = k + 1} row by
 * row, so one row takes a key before another has left it, and the second's delete would remove the first from a keyed
 * copy. The log of one row that moves twice can be the very same, so neither can be mended.
 */
final class KeyCollisions {
    private final List<Integer> key;
    private final String sql;
    private Search last = new Search(Set.of(), Set.of());

    private record Search(Set<Lsn> searched, Set<Lsn> found) {}

    KeyCollisions(Instance instance) {
        key = instance.shape().keyIsUnique() || instance.keyFault().isPresent()
                ? List.of()
                : instance.shape().key();
        sql = """
                SELECT DISTINCT t.[__$start_lsn] %s%s AND (%s) GROUP BY t.[__$start_lsn], %s
                HAVING MIN(CASE WHEN t.[__$operation] IN (2, 4) THEN t.[__$command_id] END)
                  < MAX(CASE WHEN t.[__$operation] IN (1, 3) THEN t.[__$command_id] END)""".formatted(
                ChangeTable.from(instance),
                ChangeTable.IN_RANGE,
                key.stream()
                        .map(column -> "sys.fn_cdc_is_bit_set(" + (column + 1) + ", t.[__$update_mask]) = 1")
                        .collect(Collectors.joining(" OR ")),
                key.stream()
                        .map(column -> SelectList.reference(instance.columns().get(column)))
                        .collect(Collectors.joining(", ")));
    }

    /** The transactions in which one of the rows changes its key, and that also take a key and then leave it. */
    Uni<Set<Lsn>> among(SqlSession session, Coordinate after, List<ChangeRow> rows) {
        NavigableSet<Lsn> moving = new TreeSet<>();
        for (int i = 0; !key.isEmpty() && i < rows.size(); i++) {
            ChangeRow previous = i == 0 ? null : rows.get(i - 1);
            if (moves(rows.get(i), previous == null ? after : previous.at(), previous)) {
                moving.add(rows.get(i).at().lsn());
            }
        }
        if (moving.isEmpty()) {
            return Steps.just(Set.of());
        }
        // A large transaction is not searched again for each of its pages.
        if (!after.isTransactionEnd() && moving.equals(last.searched())) {
            return Steps.just(last.found());
        }
        return session.query(sql, List.of(moving.first().bytes(), moving.last().bytes()))
                .map(found -> found.stream()
                        .map(row -> Lsn.of(row.bytes(0)))
                        .filter(moving::contains)
                        .collect(Collectors.toSet()))
                .invoke(found -> last = new Search(moving, found));
    }

    /** An update is recorded as its two rows, or as a delete and an insert that share a seqval. */
    private boolean moves(ChangeRow row, Coordinate before, @Nullable ChangeRow previous) {
        Coordinate at = row.at();
        if (at.operation() == Coordinate.INSERT) {
            return before.operation() == Coordinate.DELETE
                    && before.seqval().equals(at.seqval())
                    && (previous == null
                            || key.stream()
                                    .anyMatch(
                                            column -> !Objects.deepEquals(previous.value(column), row.value(column))));
        }
        return at.operation() != Coordinate.DELETE
                && key.stream().anyMatch(column -> ChangeEncoder.isSet(row.mask(), column));
    }
}
