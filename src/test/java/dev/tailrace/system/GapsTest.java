package dev.tailrace.system;

import static dev.tailrace.system.harness.Changes.ids;
import static dev.tailrace.system.harness.Changes.range;
import static dev.tailrace.system.harness.Changes.show;
import static dev.tailrace.system.harness.Database.ID_AND_V;
import static dev.tailrace.system.harness.Database.numbers;
import static dev.tailrace.system.harness.Wait.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.client.Batch;
import dev.tailrace.client.Lsn;
import dev.tailrace.client.Position;
import dev.tailrace.client.Start;
import dev.tailrace.client.SubscriptionRequest;
import dev.tailrace.client.TailraceException;
import dev.tailrace.system.harness.Collector;
import dev.tailrace.system.harness.FaultyProxy;
import dev.tailrace.system.harness.SandboxOnly;
import dev.tailrace.system.harness.Source;
import dev.tailrace.system.harness.SystemTest;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Changes that can no longer be had are an error for their table's subscribers, and for nobody else. */
class GapsTest extends SystemTest {
    @BeforeEach
    void trackTwoTables() {
        db.track("a", ID_AND_V + ", filler varchar(1000)");
        db.track("b");
        db.capture("INSERT a (id) VALUES (1)", "INSERT b (id) VALUES (2)");
    }

    @Test
    void cleanupPastAPositionNamesItsTableAndSparesTheOthers() {
        Position both = drain(earliest()).position();
        Position onlyA = drain(earliest().withTables("a")).position();

        db.cleanUp("dbo_b", db.capture("INSERT b (id) VALUES (3)", "INSERT a (id) VALUES (4)"));

        TailraceException expired = refusal(after(both));
        assertFailure(expired, "POSITION_EXPIRED").contains("dbo.b", "Snapshot the table");
        assertThat(expired.table()).contains("dbo.b");
        assertThat(ids(read(after(onlyA).withTables("a")))).containsExactly(4);
        assertThat(ids(read(after(both).withTables("a")))).containsExactly(4);
    }

    @Test
    void cleanupThatOvertakesAReaderEndsItsStreamAfterAnUnbrokenPrefix() {
        Lsn head = db.capture(
                "INSERT a SELECT n + 2, 0, REPLICATE('x', 1000)" + numbers(12_000),
                "INSERT b (id) VALUES (-1)",
                "INSERT a (id) VALUES (-2)");
        FaultyProxy slow = closeLater(new FaultyProxy(service));
        slow.holdAfter(200_000);
        Collector reader = follow(slow, earliest());
        await("the stream to be held").until(() -> slow.faults() == 1);

        db.cleanUp("dbo_b", head);
        slow.heal();

        assertFailure(reader.awaitFailure(), "POSITION_EXPIRED").contains("dbo.b");
        assertThat(ids(reader.changes())).isEqualTo(range(1, reader.changes().size()));
    }

    @Test
    void heartbeatsCarryAQuietTablesSubscriberPastCleanup() {
        Collector quiet = follow(earliest().withTables("a"));
        Lsn head = db.capture("INSERT b (id) VALUES (3)");
        Position saved = quiet.awaitBatch(
                        "at the head", batch -> batch.completeThrough().equals(Optional.of(head)))
                .position()
                .orElseThrow();

        db.cleanUp("dbo_a", head);
        db.cleanUp("dbo_b", head);
        db.capture("INSERT a (id) VALUES (4)");

        assertThat(ids(read(after(saved).withTables("a")))).containsExactly(4);
        assertThat(ids(quiet.awaitChanges(2))).containsExactly(1, 4);
    }

    @Test
    void aTableThatWasDroppedAndMadeAgainInterruptsNamesAndPatternsAlike() {
        Position named = drain(earliest().withTables("b")).position();
        Position matched = drain(earliest().withTables("dbo.*")).position();

        db.run("DROP TABLE b");
        db.track("b");
        db.capture("INSERT b (id) VALUES (3)");

        assertRefused(after(named).withTables("b"), "CAPTURE_INTERRUPTED").contains("dbo.b");
        assertRefused(after(matched).withTables("dbo.*"), "CAPTURE_INTERRUPTED");
    }

    @Test
    void aTableThatIsMerelyNewJoinsAPatternLiveAndAcrossAResume() {
        Position away = drain(earliest().withTables("dbo.*")).position();
        Collector live = follow(after(away).withTables("dbo.*")).awaitCaughtUp();

        db.track("c");
        Lsn head = db.capture("INSERT c (id) VALUES (3)", "INSERT a (id) VALUES (4)");

        assertThat(ids(live.awaitThrough(head))).containsExactly(3, 4);
        assertThat(ids(read(after(away).withTables("dbo.*")))).containsExactly(3, 4);
    }

    @Test
    void disablingAndEnablingATableStopsOnlyItsSubscribers() {
        Collector ofA = follow(earliest().withTables("a")).awaitCaughtUp();
        Collector ofB = follow(earliest().withTables("b")).awaitCaughtUp();

        db.disable("b", "dbo_b");
        db.run("INSERT b (id) VALUES (3)");
        db.enable("b");
        Lsn head = db.capture("INSERT b (id) VALUES (4)", "INSERT a (id) VALUES (5)");

        assertFailure(ofB.awaitFailure(), "CAPTURE_INTERRUPTED").contains("dbo.b");
        assertThat(ids(ofB.changes())).containsExactly(2);
        assertThat(ids(ofA.awaitThrough(head))).containsExactly(1, 5);
    }

    @Test
    void aRestoreIsNoticedEvenAfterTheHeadHasPassedTheOldPosition() {
        String backup = db.backUp("early");
        Lsn lost = db.capture("INSERT b (id) VALUES (3)", "INSERT b (id) VALUES (4)");
        Collector live = follow(earliest()).awaitCaughtUp();
        Position position = drain(earliest()).position();

        db.restore(backup);
        AtomicInteger id = new AtomicInteger(100);
        await("the head to pass " + lost)
                .until(() -> db.capture("INSERT b (id) VALUES (" + id.incrementAndGet() + ")")
                                .compareTo(lost)
                        > 0);

        assertRefused(after(position), "HISTORY_DIVERGED").contains("restored", "snapshot");
        assertFailure(live.awaitFailure(), "HISTORY_DIVERGED");
        assertThat(ids(live.changes())).containsExactly(1, 2, 3, 4);
        assertThat(ids(read(earliest().withTables("b")))).isEqualTo(db.recordedIds("dbo_b"));
    }

    @Test
    @SandboxOnly
    void aServerThatOnlyLagsIsRetriedUntilItHasCaughtUp() {
        String lagging = db.backUp("lagging");
        db.capture("INSERT b (id) VALUES (3)");
        Position position = drain(earliest()).position();
        db.capture("INSERT b (id) VALUES (4)");
        String current = db.backUp("current");

        db.restore(lagging);
        Collector subscriber = follow(after(position));
        await("the lag to be reported")
                .untilAsserted(() -> assertThat(subscriber.interruptions())
                        .extracting(TailraceException::reason)
                        .contains("SOURCE_BEHIND"));
        db.restore(current);

        assertThat(ids(subscriber.awaitChanges(1))).containsExactly(4);
    }

    @Test
    void aPositionFromAnotherDatabaseIsRefusedThoughItsLsnMayExistHere() {
        Source other = anotherSource();
        other.database().track("a", ID_AND_V + ", filler varchar(1000)");
        other.database().track("b");
        Lsn theirs = other.database().capture("INSERT a (id) VALUES (1)", "INSERT b (id) VALUES (2)");
        Position foreign =
                drain(SubscriptionRequest.of(other.name(), Start.earliest())).position();
        await("the head to pass " + theirs)
                .until(() -> db.capture("UPDATE b SET v = ISNULL(v, 0) + 1").compareTo(theirs) > 0);

        assertRefused(after(foreign), "HISTORY_DIVERGED").contains("another database");
    }

    @Test
    void aSnapshotOfTheLostTableAloneRecoversASubscriber() {
        Position position = drain(earliest()).position();
        db.cleanUp("dbo_b", db.capture("UPDATE b SET id = 3", "INSERT a (id) VALUES (4)"));
        assertRefused(after(position), "POSITION_EXPIRED");

        Collector recovered = copy(after(position).withSnapshotTables("b"));

        assertThat(recovered.batches()).flatExtracting(Batch::cleared).containsExactly("dbo.b");
        assertThat(show(recovered.changes())).containsExactlyInAnyOrder("read b [3, NULL]", "insert a [4, NULL, NULL]");
        db.capture("INSERT b (id) VALUES (5)");
        assertThat(ids(read(after(recovered.position())))).containsExactly(5);
    }
}
