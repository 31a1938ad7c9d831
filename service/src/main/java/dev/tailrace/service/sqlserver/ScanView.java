package dev.tailrace.service.sqlserver;

import dev.tailrace.service.capture.Scan;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.sql.SqlFailure;
import dev.tailrace.service.sql.SqlRow;
import dev.tailrace.service.sql.SqlSession;
import io.smallrye.mutiny.Uni;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.Optional;

/** Reads {@code sys.dm_cdc_log_scan_sessions}, which needs a grant that the login may not have. */
final class ScanView {
    private static final String LAST = """
            SELECT TOP (1) session_id, empty_scan_count, log_record_count, error_count, start_time,
              ISNULL(end_time, start_time), SYSDATETIMEOFFSET()
            FROM sys.dm_cdc_log_scan_sessions WHERE session_id > 0 ORDER BY session_id DESC""";

    /** Each refusal lands in the server's audit log, so after one this many calls go by without asking. */
    private static final int REST_AFTER_REFUSAL = 60;

    private final ServerClock clock;
    private int resting;

    ScanView(ServerClock clock) {
        this.clock = clock;
    }

    Uni<Optional<Scan>> last(SqlSession sql) {
        if (resting > 0) {
            resting--;
            return Steps.just(Optional.empty());
        }
        return sql.query(LAST)
                .map(rows -> rows.stream().findFirst().map(this::scan))
                .onFailure(failure -> failure instanceof SqlFailure refused && refused.isAboutStatement())
                .recoverWithItem(() -> {
                    resting = REST_AFTER_REFUSAL;
                    return Optional.empty();
                });
    }

    private Scan scan(SqlRow row) {
        Instant now = row.get(6, OffsetDateTime.class).toInstant();
        return new Scan(
                row.integer(0),
                row.optional(1, Number.class).orElse(0).intValue(),
                row.optional(2, Number.class).orElse(0).longValue(),
                row.optional(3, Number.class).orElse(0).intValue() > 0,
                clock.notAfter(row.get(4, LocalDateTime.class), now),
                clock.notAfter(row.get(5, LocalDateTime.class), now));
    }
}
