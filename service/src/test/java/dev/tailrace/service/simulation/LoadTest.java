package dev.tailrace.service.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.v1.CaptureHealth;
import dev.tailrace.v1.SubscribeRequest;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What subscribers cost the source and each other, in virtual time. */
class LoadTest extends Staged {
    @Test
    void aHundredSubscribersShareOneReadAndOneFiltering() {
        track("t");
        SubscribeRequest.Builder request = from(EARLIEST, "t");
        request.getTablesBuilder(0).addColumns("id");
        List<Tap> taps = Stream.generate(() -> open(request)).limit(100).toList();
        settle();
        link.calls.clear();
        int offloaded = loop.offloaded();

        insert("t", 1, 50);
        capture();

        assertThat(taps).allSatisfy(tap -> assertThat(tap.ids()).isEqualTo(range(1, 50)));
        assertThat(link.calls.count("commits")).isOne();
        assertThat(link.calls.count("changes")).isOne();
        assertThat(loop.offloaded() - offloaded).isOne();
    }

    @Test
    void aStalledSubscriberHoldsOneBatchAndDelaysNobody() {
        batchBytes = 1_000;
        segmentBytes = 4_000;
        track("t");
        Tap stalled = follow(from(EARLIEST));
        Tap eager = follow(from(EARLIEST));
        stalled.stallsAfter = 1;

        insert("t", 1, 1_000);
        db.captureAll();

        assertThat(loop.runUntil(() -> eager.changes.size() == 1_000, Duration.ofSeconds(1)))
                .isTrue();
        settle();
        eager.hangUp();
        link.calls.clear();
        settle();
        assertThat(link.calls.elementSet()).containsOnly("head", "catalog", "scan", "now");
        assertThat(replica().limits.inFlight()).isBetween(1L, 2L * batchBytes);

        stalled.readOn();
        settle();

        assertThat(stalled.ids()).isEqualTo(range(1, 1_000));
    }

    @Test
    void aLockedTableDelaysOnlyItsOwnSubscribers() {
        track("a", "b");
        Tap onA = follow(from(EARLIEST, "a"));
        Tap onB = follow(from(EARLIEST, "b"));
        link.locked.add("b");
        insert("b", 1, 1);
        insert("a", 2, 2);
        capture();

        assertThat(onA.ids()).containsExactly(2L);
        assertThat(onB.lastBatch().getStatus().getProblem()).contains("locked");

        link.locked.clear();
        settle();

        assertThat(onB.ids()).containsExactly(1L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void catchUpAndSnapshotsKeepToTheCapOnRows(boolean snapshot) {
        rowsPerSecond = 100;
        track("t");
        range(1, 1_000).forEach(id -> insert("t", id, id));
        db.captureAll();

        Tap tap = open(from(snapshot ? SNAPSHOT : EARLIEST));
        loop.runFor(Duration.ofMillis(4_900));

        assertThat(tap.changes).hasSizeBetween(400, 600);
        settle();
        assertThat(tap.ids()).isEqualTo(range(1, 1_000));
    }

    @Test
    void theCapOnRowsLeavesLiveChangesAlone() {
        rowsPerSecond = 100;
        track("t");
        Tap tap = follow(from(EARLIEST));
        insert("t", 1, 1_000);
        db.captureAll();

        assertThat(loop.runUntil(() -> tap.changes.size() == 1_000, Duration.ofSeconds(1)))
                .isTrue();
    }

    @Test
    void pollsFollowTheSourcesActivity() {
        link.latency = () -> Duration.ofNanos(1);
        track("t");
        Tap tap = follow(from(EARLIEST));
        assertThat(pollsIn(10)).as("when quiet").isBetween(19, 21);

        insert("t", 1, 1);
        db.captureAll();
        loop.runFor(Duration.ofSeconds(1));
        assertThat(pollsIn(5)).as("when active").isBetween(99, 101);

        tap.hangUp();
        settle();
        assertThat(pollsIn(100)).as("with no subscribers").isBetween(9, 11);
    }

    private int pollsIn(int seconds) {
        link.calls.clear();
        loop.runFor(Duration.ofSeconds(seconds));
        assertThat(link.calls.elementSet()).isSubsetOf("head", "catalog", "scan", "now");
        return link.calls.count("head");
    }

    /** Beyond the setting, there is a check every ten seconds, and without the view an idle entry every 305. */
    @ParameterizedTest
    @CsvSource({"true, 81", "false, 386"})
    void aStoppedCaptureJobIsToldFromAQuietDatabase(boolean mayReadScans, int seconds) {
        link.mayReadScans = mayReadScans;
        job.intervalMillis = 5_000;
        job.running = true;
        track("t");
        Tap tap = follow(from(EARLIEST));
        BooleanSupplier stalled =
                () -> tap.lastBatch().getStatus().getCapture() == CaptureHealth.CAPTURE_HEALTH_STALLED;

        assertThat(loop.runUntil(stalled, Duration.ofSeconds(930))).isFalse();

        job.running = false;
        insert("t", 1, 1);
        assertThat(loop.runUntil(stalled, Duration.ofSeconds(seconds))).isTrue();

        job.running = true;
        settle();
        assertThat(tap.lastBatch().getStatus().getCapture()).isEqualTo(CaptureHealth.CAPTURE_HEALTH_HEALTHY);
        assertThat(tap.ids()).containsExactly(1L);
    }
}
