package dev.tailrace.service.sqlserver;

import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.sql.SqlRow;
import dev.tailrace.service.sql.SqlSession;
import io.smallrye.mutiny.Uni;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Tells the two passes of a repeated hour apart. The mapping's times step back where daylight saving ends, and capture
 * writes a row at least every five minutes, so the step shows at which LSN the second pass begins.
 */
final class Folds {
    private static final String STEP_BACK = """
            SELECT TOP (1) start_lsn FROM (
              SELECT start_lsn, DATEDIFF(second, tran_end_time, LAG(tran_end_time) OVER (ORDER BY start_lsn)) AS step
              FROM cdc.lsn_time_mapping
              WHERE tran_end_time >= CAST(@P1 AS datetime) AND tran_end_time < CAST(@P2 AS datetime)) AS fold
            WHERE step > 5 ORDER BY step DESC, start_lsn""";
    private static final String RETAINED = "SELECT MIN(tran_end_time), MAX(tran_end_time) FROM cdc.lsn_time_mapping";

    private final ServerClock clock;
    private final Map<ZoneOffsetTransition, Lsn> settled = new HashMap<>();

    Folds(ServerClock clock) {
        this.clock = clock;
    }

    /** The LSN from which the fold's times are of its second pass; {@link Lsn#MAX} if none is. */
    Uni<Lsn> secondPass(SqlSession sql, ZoneOffsetTransition fold) {
        Lsn known = settled.get(fold);
        if (known != null) {
            return Steps.just(known);
        }
        return clock.now(sql)
                .chain(now -> now.isBefore(fold.getInstant()) ? Steps.just(Lsn.MAX) : search(sql, fold, now));
    }

    /** For when the history is no longer the one that was searched. */
    void forget() {
        settled.clear();
    }

    private Uni<Lsn> search(SqlSession sql, ZoneOffsetTransition fold, Instant now) {
        List<String> hour =
                List.of(KeyParts.datetime(fold.getDateTimeAfter()), KeyParts.datetime(fold.getDateTimeBefore()));
        return sql.query(STEP_BACK, hour).chain(found -> {
            if (found.isEmpty()) {
                return sql.query(RETAINED).map(range -> withoutStep(range.get(0), fold, now));
            }
            Lsn first = Lsn.of(found.get(0).bytes(0));
            settled.put(fold, first);
            return Steps.just(first);
        });
    }

    /** All rows are of one pass: the second if cleanup has taken what came before them, else the first. */
    private Lsn withoutStep(SqlRow range, ZoneOffsetTransition fold, Instant now) {
        LocalDateTime oldest = range.optional(0, LocalDateTime.class).orElse(LocalDateTime.MIN);
        LocalDateTime newest = range.optional(1, LocalDateTime.class).orElse(LocalDateTime.MIN);
        boolean second = !oldest.isBefore(fold.getDateTimeAfter())
                && !newest.toInstant(fold.getOffsetAfter()).isAfter(now);
        Lsn first = second ? Lsn.ZERO : Lsn.MAX;
        if (!newest.isBefore(fold.getDateTimeBefore())) {
            settled.put(fold, first);
        }
        return first;
    }
}
