package dev.tailrace.service.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.service.admin.Observed;
import dev.tailrace.service.admin.Platform;
import dev.tailrace.service.admin.Server;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.sql.SqlRow;
import dev.tailrace.v1.CaptureHealth;
import dev.tailrace.v1.Verdict;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Scans that are under way, which a test cannot make the sandbox stay in. */
class CaptureChecksTest {
    private static final SqlRow UNDER_WAY = scan(0, 0, false);

    private static SqlRow scan(int errors, int latency, boolean ended) {
        return new SqlRow(new Object[] {0, errors, latency, ended});
    }

    @SuppressWarnings("NullAway") // These findings ask the database nothing.
    private static CaptureChecks after(SqlRow... scans) {
        Server server = new Server(Platform.SQL_SERVER, 3, "Developer", "16.0.1000.6", "shop", "", true, true, true);
        Observed observed = new Observed(server, List.of(), false, List.of(), Lsn.ZERO, Optional.empty(), List.of());
        return new CaptureChecks(null, observed, CaptureHealth.CAPTURE_HEALTH_HEALTHY, Optional.of(List.of(scans)));
    }

    @Test
    void aScanUnderWayHidesNeitherTheLagNorTheFailureOfTheOneBefore() {
        assertThat(after(UNDER_WAY, scan(0, 7_200, true)).lag().getSummary()).contains("7200 s after");
        assertThat(after(UNDER_WAY, scan(1, 0, false)).job().getVerdict()).isEqualTo(Verdict.VERDICT_PROBLEM);
    }

    @Test
    void onlyTheNewestFinishedScanIsMeasured() {
        assertThat(after(UNDER_WAY).lag().getVerdict()).isEqualTo(Verdict.VERDICT_NOT_CHECKED);
        assertThat(after(scan(0, 2, true), scan(1, 7_200, true)).lag().getSummary())
                .contains("2 s behind");
    }
}
