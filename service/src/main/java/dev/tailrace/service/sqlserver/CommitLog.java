package dev.tailrace.service.sqlserver;

import com.google.common.hash.Hashing;
import com.google.protobuf.UnsafeByteOperations;
import dev.tailrace.contract.Ticks;
import dev.tailrace.service.capture.CaptureSession;
import dev.tailrace.service.capture.Commit;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.position.Cursor;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.sql.SqlRow;
import dev.tailrace.service.sql.SqlSession;
import io.smallrye.mutiny.Uni;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Reads {@code cdc.lsn_time_mapping}, whose newest row is the head. */
final class CommitLog {
    private static final String COLUMNS = "start_lsn, tran_begin_time, tran_end_time, tran_id";
    private static final String FROM = " FROM cdc.lsn_time_mapping ";
    private static final String HEAD = "SELECT " + COLUMNS + " FROM (SELECT TOP (1) " + COLUMNS + FROM
            + "ORDER BY start_lsn DESC) AS newest UNION ALL SELECT " + COLUMNS + FROM
            + "WHERE start_lsn = CAST(@P1 AS binary(10))";
    private static final String RANGE = "SELECT TOP (@P3) " + COLUMNS + FROM
            + "WHERE start_lsn >= CAST(@P1 AS binary(10)) AND start_lsn <= CAST(@P2 AS binary(10)) ORDER BY start_lsn";
    private static final String AT_OR_BEFORE =
            "SELECT TOP (1) " + COLUMNS + FROM + "WHERE start_lsn <= CAST(@P1 AS binary(10)) ORDER BY start_lsn DESC";

    /** Times are not quite in log order, so this takes the lowest LSN of two hours, not that of the earliest time. */
    private static final String FIRST_SINCE = """
            SELECT MIN(start_lsn) FROM cdc.lsn_time_mapping
            WHERE tran_end_time >= CAST(@P1 AS datetime) AND start_lsn >= CAST(@P2 AS binary(10))
              AND tran_end_time <= DATEADD(hour, 2, (
                SELECT MIN(tran_end_time) FROM cdc.lsn_time_mapping WHERE tran_end_time >= CAST(@P1 AS datetime)))""";

    private static final Instant EARLIEST = Instant.parse("1900-01-02T00:00:00Z");
    private static final Instant LATEST = Instant.parse("9999-01-01T00:00:00Z");

    private final ServerClock clock;
    private final Folds folds;

    CommitLog(ServerClock clock) {
        this.clock = clock;
        folds = new Folds(clock);
    }

    Uni<CaptureSession.Head> head(SqlSession sql, Cursor known) {
        return sql.query(HEAD, List.of(known.lsn().bytes())).chain(rows -> {
            boolean continues = known.isOrigin()
                    || rows.stream().anyMatch(row -> lsn(row).equals(known.lsn()) && anchor(row) == known.anchor());
            if (!continues) {
                folds.forget();
            }
            List<SqlRow> newest = rows.stream().max(Comparator.comparing(CommitLog::lsn)).stream()
                    .toList();
            return convert(sql, newest)
                    .map(found -> new CaptureSession.Head(found.isEmpty() ? Commit.ORIGIN : found.get(0), continues));
        });
    }

    Uni<List<Commit>> commits(SqlSession sql, Lsn from, Lsn to, int limit) {
        return sql.query(RANGE, List.of(from.bytes(), to.bytes(), (long) limit)).chain(rows -> convert(sql, rows));
    }

    Uni<Optional<Commit>> atOrBefore(SqlSession sql, Lsn lsn) {
        return sql.query(AT_OR_BEFORE, List.of(lsn.bytes()))
                .chain(rows -> convert(sql, rows))
                .map(found -> found.stream().findFirst());
    }

    Uni<Optional<Commit>> firstSince(SqlSession sql, Instant time) {
        Instant bound = onDatetimeGrid(time.isBefore(EARLIEST) ? EARLIEST : time.isAfter(LATEST) ? LATEST : time);
        LocalDateTime local = LocalDateTime.ofInstant(bound, clock.zone());
        return clock.foldAt(local)
                .map(fold -> folds.secondPass(sql, fold).chain(second -> {
                    if (bound.isBefore(fold.getInstant())) {
                        return lowest(sql, local, Lsn.ZERO).map(first -> first.isAfter(second) ? second : first);
                    }
                    return second.equals(Lsn.MAX)
                            ? lowest(sql, fold.getDateTimeBefore(), Lsn.ZERO)
                            : lowest(sql, local, second);
                }))
                .orElseGet(() -> lowest(sql, local, Lsn.ZERO))
                .chain(first -> commits(sql, first, Lsn.MAX, 1))
                .map(found -> found.stream().findFirst());
    }

    private static Uni<Lsn> lowest(SqlSession sql, LocalDateTime since, Lsn from) {
        return sql.query(FIRST_SINCE, List.of(KeyParts.datetime(since), from.bytes()))
                .map(rows -> rows.get(0).optional(0, byte[].class).map(Lsn::of).orElse(Lsn.MAX));
    }

    /** Rounds up to a millisecond that a datetime can show: one that ends in 0, 3 or 7. */
    static Instant onDatetimeGrid(Instant time) {
        long millis = time.plusNanos(999_999).toEpochMilli();
        int last = Math.floorMod(millis, 10);
        return Instant.ofEpochMilli(millis - last + (last == 0 ? 0 : last <= 3 ? 3 : last <= 7 ? 7 : 10));
    }

    private Uni<List<Commit>> convert(SqlSession sql, List<SqlRow> rows) {
        List<ZoneOffsetTransition> met = rows.stream()
                .flatMap(row -> clock.foldAt(endTime(row)).stream())
                .distinct()
                .toList();
        return Steps.each(met, fold -> folds.secondPass(sql, fold))
                .map(secondPasses -> rows.stream()
                        .map(row -> commit(row, fold -> secondPasses.get(met.indexOf(fold))))
                        .toList());
    }

    private Commit commit(SqlRow row, Function<ZoneOffsetTransition, Lsn> secondPass) {
        Lsn lsn = lsn(row);
        LocalDateTime end = endTime(row);
        boolean second = clock.foldAt(end)
                .filter(fold -> !secondPass.apply(fold).isAfter(lsn))
                .isPresent();
        Instant committed = clock.notAfter(end, second ? Instant.MAX : Instant.MIN);
        Instant began = clock.notAfter(row.optional(1, LocalDateTime.class).orElse(end), committed);
        return new Commit(lsn, anchor(row), UnsafeByteOperations.unsafeWrap(id(row)), began, committed);
    }

    private static long anchor(SqlRow row) {
        return Hashing.farmHashFingerprint64().hashBytes(id(row)).asLong() ^ Ticks.of(endTime(row));
    }

    private static Lsn lsn(SqlRow row) {
        return Lsn.of(row.bytes(0));
    }

    private static LocalDateTime endTime(SqlRow row) {
        return row.get(2, LocalDateTime.class);
    }

    private static byte[] id(SqlRow row) {
        return row.get(3) == null ? new byte[0] : row.bytes(3);
    }
}
