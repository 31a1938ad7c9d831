package dev.tailrace.system;

import static dev.tailrace.system.harness.Changes.ids;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.client.Change;
import dev.tailrace.client.End;
import dev.tailrace.client.LogPoint;
import dev.tailrace.client.Lsn;
import dev.tailrace.client.Start;
import dev.tailrace.client.TimeRelation;
import dev.tailrace.system.harness.Collector;
import dev.tailrace.system.harness.SystemTest;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Every way to say where a stream starts and ends, over three commits. */
class StartsAndEndsTest extends SystemTest {
    private Lsn first;
    private Lsn second;
    private Lsn third;
    private Instant afterFirst;
    private Instant afterSecond;

    @BeforeEach
    void commitThreeRows() {
        db.track("t");
        first = db.capture("INSERT t VALUES (1, 0)");
        afterFirst = db.now();
        second = db.capture("INSERT t VALUES (2, 0)");
        afterSecond = db.now();
        third = db.capture("INSERT t VALUES (3, 0)");
    }

    @Test
    void eachStartBeginsWhereItSays() {
        List<Change> all = read(earliest());

        assertThat(all).extracting(change -> change.transaction().lsn()).containsExactly(first, second, third);
        assertThat(ids(read(after(all.get(0).position())))).containsExactly(2, 3);
        assertThat(ids(read(after(second)))).containsExactly(3);
        assertThat(ids(read(after(third)))).isEmpty();
        assertThat(ids(read(from(Start.at(second))))).containsExactly(2, 3);
        assertThat(ids(read(from(Start.at(afterFirst))))).containsExactly(2, 3);
        assertThat(ids(read(from(Start.at(all.get(2).transaction().commitTime())))))
                .containsExactly(3);
    }

    @Test
    void nowAndATimeThatCaptureHasNotReachedSkipWhatCameBefore() {
        Collector fromNow = follow(from(Start.now())).awaitCaughtUp();
        db.run("INSERT t VALUES (4, 0)");
        Collector fromTime = follow(from(Start.at(db.now())));
        fromTime.awaitBatch("any", batch -> true);

        Lsn head = db.capture("INSERT t VALUES (5, 0)");

        assertThat(ids(fromNow.awaitThrough(head))).containsExactly(4, 5);
        assertThat(ids(fromTime.awaitThrough(head))).containsExactly(5);
    }

    @Test
    void eachEndStopsWhereItSays() {
        Instant secondCommit = service.client().lsnToTime(source.name(), second).orElseThrow();

        assertThat(ids(read(earliest().until(End.through(second))))).containsExactly(1, 2);
        assertThat(ids(read(earliest().until(End.before(afterSecond))))).containsExactly(1, 2);
        assertThat(ids(read(earliest().until(End.before(secondCommit))))).containsExactly(1);
        assertThat(ids(read(from(Start.at(afterFirst)).until(End.before(afterSecond)))))
                .containsExactly(2);
        assertRefused(after(third).until(End.through(first)), "INVALID_REQUEST").contains("before the start");
    }

    @Test
    void anEndTimeWaitsForCommitsThatAreNotYetCaptured() {
        db.run("INSERT t VALUES (4, 0)");
        Collector bounded = follow(earliest().until(End.before(db.now())));
        bounded.awaitThrough(third);

        db.capture("INSERT t VALUES (5, 0)");

        assertThat(ids(bounded.awaitEnd().changes())).containsExactly(1, 2, 3, 4);
    }

    @Test
    void timesMapToLsnsInAllFourRelationsAndBack() {
        Instant commit = read(earliest()).get(1).transaction().commitTime();

        assertThat(near(commit, TimeRelation.LARGEST_LESS_THAN)).contains(first);
        assertThat(near(commit, TimeRelation.LARGEST_LESS_THAN_OR_EQUAL)).contains(second);
        assertThat(near(commit, TimeRelation.SMALLEST_GREATER_THAN_OR_EQUAL)).contains(second);
        assertThat(near(commit, TimeRelation.SMALLEST_GREATER_THAN)).contains(third);
        assertThat(near(db.now(), TimeRelation.SMALLEST_GREATER_THAN)).isEmpty();
        assertThat(commit).isBetween(afterFirst, afterSecond);
        assertThat(service.client().lsnToTime(source.name(), second)).contains(commit);
        assertThat(service.client().lsnToTime(source.name(), new Lsn("0x00000000000000000001")))
                .isEmpty();
    }

    @Test
    void aRangeThatStartsBeforeRetentionIsAnErrorAndNotAShorterAnswer() {
        db.cleanUp("dbo_t", third);

        assertRefused(from(Start.at(afterFirst)), "POSITION_EXPIRED").contains("dbo.t");
        assertRefused(from(Start.at(second)), "POSITION_EXPIRED").contains("dbo.t");
        assertRefused(after(first).withNetChanges(), "POSITION_EXPIRED").contains("dbo.t");
        assertThatThrownBy(() -> near(afterFirst, TimeRelation.SMALLEST_GREATER_THAN))
                .hasMessageStartingWith("POSITION_EXPIRED");
        assertThat(ids(read(earliest()))).containsExactly(3);
    }

    private Optional<Lsn> near(Instant time, TimeRelation relation) {
        return service.client().timeToLsn(source.name(), time, relation).map(LogPoint::lsn);
    }
}
