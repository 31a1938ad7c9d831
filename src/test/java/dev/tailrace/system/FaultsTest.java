package dev.tailrace.system;

import static dev.tailrace.system.harness.Changes.ids;
import static dev.tailrace.system.harness.Database.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.client.Batch;
import dev.tailrace.client.Lsn;
import dev.tailrace.client.SourceStatus;
import dev.tailrace.system.harness.Collector;
import dev.tailrace.system.harness.Fleet;
import dev.tailrace.system.harness.SqlServer;
import dev.tailrace.system.harness.SystemTest;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Trouble between the service and the database delays subscribers, and does nothing else to them. */
class FaultsTest extends SystemTest {
    @AutoClose
    private static final Fleet FRAGILE = new Fleet(
            SqlServer::shared,
            8,
            (source, proxy) -> source.through(proxy).set("timeout", "3s").set("stall-after", "2s"));

    private Collector live;

    @Override
    protected Fleet fleet() {
        return FRAGILE;
    }

    @BeforeEach
    void subscribe() {
        db.track("t");
        db.capture("INSERT t VALUES (1, 0)");
        live = follow(earliest()).awaitCaughtUp();
    }

    @Test
    void aConnectionCutInsideAReadIsNotTheEndOfTheData() {
        network.cutAfter(150_000);

        Lsn head = db.capture("INSERT t SELECT n + 1, 0" + numbers(10_000));

        assertThat(ids(live.awaitThrough(head))).hasSize(10_001).isEqualTo(db.recordedIds("dbo_t"));
        assertThat(network.faults()).isOne();
    }

    @Test
    void connectionsThatAreDroppedSilentlyAreReplaced() {
        network.blackHole();

        assertStreamGoesOn();
    }

    @Test
    void subscribersSeeAnOutageAndItsEnd() {
        network.refuse();
        Batch during = live.awaitNextBatch(
                "a problem", batch -> !batch.status().problem().isEmpty());
        network.heal();

        assertThat(during.status().problem()).contains(source.name(), network.endpoint());
        assertStreamGoesOn();
        live.awaitNextBatch("no problem", batch -> batch.status().problem().isEmpty());
    }

    @Test
    void aServerThatStopsAnsweringIsReportedAndRiddenOut() {
        network.holdAfter(0);
        live.awaitNextBatch("a problem", batch -> !batch.status().problem().isEmpty());
        network.heal();

        assertStreamGoesOn();
    }

    @Test
    void killedSessionsAreReplaced() {
        List<String> sessions = db.serviceSessions("session_id");
        assertThat(sessions).isNotEmpty();

        // The service closes its other connections when it finds one dead, and KILL then fails with 6106.
        sessions.forEach(session -> db.run(
                "BEGIN TRY KILL " + session + " END TRY BEGIN CATCH IF ERROR_NUMBER() <> 6106 THROW; END CATCH"));

        assertStreamGoesOn();
    }

    @Test
    void aStoppedCaptureJobIsToldFromAQuietDatabase() {
        db.startCapture();
        awaitHealth(SourceStatus.Capture.HEALTHY);

        db.stopCapture();
        db.run("INSERT t VALUES (2, 0)");
        awaitHealth(SourceStatus.Capture.STALLED);

        db.startCapture();
        assertThat(ids(live.awaitChanges(2))).containsExactly(1, 2);
        awaitHealth(SourceStatus.Capture.HEALTHY);
    }

    private void awaitHealth(SourceStatus.Capture health) {
        live.awaitNextBatch(health.name(), batch -> batch.status().capture() == health);
    }

    private void assertStreamGoesOn() {
        assertThat(ids(live.awaitThrough(db.capture("INSERT t VALUES (2, 0)")))).containsExactly(1, 2);
    }
}
