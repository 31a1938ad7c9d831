package dev.tailrace.service.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.service.catalog.Grants;
import dev.tailrace.service.catalog.Table;
import dev.tailrace.service.catalog.TableName;
import dev.tailrace.service.encoding.Messages;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.testing.Write;
import dev.tailrace.v1.Start;
import dev.tailrace.v1.SubscribeRequest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What cannot be proved whole is an error that names its cause, and nothing else is. */
class GapsTest extends Staged {
    @ParameterizedTest
    @ValueSource(strings = {"probe", "changes", "rest of changes"})
    void cleanupDuringAReadFailsOnlyThatTablesSubscribers(String call) {
        link.pageRows = 4;
        track("b", "a");
        Tap both = follow(from(EARLIEST));
        Tap onlyA = follow(from(EARLIEST, "a"));
        insert("b", 1, 10);
        Lsn last = insert("a", 11, 11);
        link.beforeCall = name -> {
            if (name.equals(call)) {
                db.raiseMarks(last, instance -> instance.name.equals("dbo_b"));
                db.purge();
            }
        };

        capture();

        assertThat(both.error()).isEqualTo("POSITION_EXPIRED dbo.b");
        assertThat(both.ids()).isEmpty();
        assertThat(onlyA.error()).isEqualTo("none");
        assertThat(onlyA.ids()).containsExactly(11L);
    }

    @Test
    void aWholeSecondInstanceDoesNotHideTheCleanupOfTheFirst() {
        track("a");
        String position = follow(from(EARLIEST)).hangUp();
        track("b");
        insert("b", 1, 1);
        db.enable("b");
        Lsn last = insert("b", 2, 2);
        db.captureAll();
        db.raiseMarks(last, instance -> instance.name.equals("dbo_b"));

        assertThat(follow(from(after(position))).error()).isEqualTo("POSITION_EXPIRED dbo.b");
    }

    @Test
    void aLargeValueThatCleanupTakesFromOneInstanceComesFromTheOther() {
        link.inlineCharacters = 3;
        track("t");
        db.enable("t");
        db.commit(sql -> sql.insert("t", 1, Map.of("doc", "a large value")));
        Lsn last = insert("t", 2, 2);
        db.captureAll();
        link.beforeCall = name -> {
            if (name.equals("slice")) {
                db.raiseMarks(last, instance -> !instance.name.equals("dbo_t"));
                db.purge();
            }
        };

        assertThat(follow(from(EARLIEST)).writes())
                .extracting(write -> write.after().get("doc"))
                .containsExactly("a large value", Write.Absent.NULL);
    }

    @Test
    void aTableThatIsEnabledAgainBeforeCaptureReachesItIsInterrupted() {
        link.catalogs = new Catalogs(true);
        enableAheadOfTheHead();
        Tap tap = follow(from(EARLIEST));
        reenableAround(() -> insert("b", 1, 1));
        capture();

        assertThat(tap.error()).isEqualTo("CAPTURE_INTERRUPTED dbo.b");
    }

    @Test
    void aCopyThatBeganAheadOfCaptureNoticesThatItsInstanceWent() {
        enableAheadOfTheHead();
        insert("b", 1, 1);
        Tap copied = follow(from(SNAPSHOT));
        String position = copied.hangUp();
        assertThat(copied.ids()).containsExactly(1L);
        assertThat(follow(from(after(position))).error()).isEqualTo("none");

        reenableAround(() -> db.commit(sql -> sql.delete("b", 1)));
        db.captureAll();

        assertThat(follow(from(after(position))).error()).isEqualTo("CAPTURE_INTERRUPTED dbo.b");
    }

    @Test
    void aNamedTableThatGoesBeforeCaptureReachesItIsMissed() {
        enableAheadOfTheHead();
        String position = follow(from(EARLIEST, "a", "b")).hangUp();
        db.disable("b", 0);
        db.captureAll();

        assertThat(follow(from(after(position), "a", "b")).error()).isEqualTo("CAPTURE_INTERRUPTED b");
    }

    @Test
    void aSnapshotOfANewTableDoesNotAcceptTheLossOfAnother() {
        track("a", "old");
        String position = follow(from(EARLIEST)).hangUp();
        db.disable("old", 0);
        track("fresh");

        assertThat(follow(from(after(position))).error()).isEqualTo("CAPTURE_INTERRUPTED");
        assertThat(follow(from(after(position)).addSnapshotTables("fresh")).error())
                .isEqualTo("CAPTURE_INTERRUPTED");
        assertThat(follow(from(after(position), "a", "fresh").addSnapshotTables("fresh"))
                        .error())
                .isEqualTo("none");
    }

    @Test
    void aTableThatWasMadeAgainIsNamedThoughAnotherIsNewAndItsSnapshotRecoversIt() {
        track("a", "b");
        String position = follow(from(EARLIEST)).hangUp();
        track("fresh");
        db.recreate("b");
        insert("b", 1, 1);
        db.enable("b");
        db.captureAll();

        assertThat(follow(from(after(position))).error()).isEqualTo("CAPTURE_INTERRUPTED dbo.b");
        assertThat(follow(from(after(position)).addSnapshotTables("fresh")).error())
                .isEqualTo("CAPTURE_INTERRUPTED dbo.b");
        assertThat(follow(from(after(position)).addSnapshotTables("b")).ids()).containsExactly(1L);
    }

    @Test
    void aSnapshotOfOneTableDoesNotAcceptTheLossOfAnotherThatWaitedForItsOwn() {
        track("a", "b");
        String position = follow(from(SNAPSHOT)).messages.get(0).getStarted().getPosition();
        db.disable("b", 0);

        assertThat(follow(from(after(position)).addSnapshotTables("a")).error()).isEqualTo("CAPTURE_INTERRUPTED");
    }

    @Test
    void aSecondaryThatLacksATableWhichThePrimaryShowedIsWaitedFor() {
        track("a");
        db.replicate(db.primary().events);
        db.create("b", Design.NARROW);
        db.enable("b");
        Tap live = follow(from(EARLIEST));
        link.usesSecondary = true;
        settle();

        assertThat(follow(from(after(live.position))).error()).isEqualTo("SOURCE_BEHIND");
        assertThat(live.lastBatch().getStatus().getProblem()).contains("a secondary that lags");

        insert("b", 1, 1);
        db.captureAll();
        db.replicate(db.primary().events);
        settle();
        assertThat(live.ids()).containsExactly(1L);
    }

    @Test
    void noCapturedTableIsALagOnASecondaryAndALossOnThePrimary() {
        job.running = true;
        track("t");
        String position = follow(from(EARLIEST)).hangUp();
        link.usesSecondary = true;
        assertThat(follow(from(after(position))).error()).isEqualTo("SOURCE_BEHIND");

        link.usesSecondary = false;
        db.disable("t", 0);
        assertThat(follow(from(after(position))).error()).isEqualTo("CAPTURE_INTERRUPTED");
    }

    @Test
    void aHeadThatWentBackDoesNotMakeHalfATransactionCaughtUp() {
        batchBytes = 200;
        track("t");
        db.replicate(db.primary().events);
        insert("t", 1, 50);
        db.captureAll();
        // The read goes on with the primary, and slowly, while the next poll reaches the secondary.
        link.latency = () -> Duration.ofMillis(link.usesSecondary ? 600 : 1);
        link.beforeCall = name -> link.usesSecondary |= name.equals("probe");

        Tap tap = follow(from(EARLIEST));

        assertThat(tap.ids()).isNotEmpty().hasSizeLessThan(50);
        assertThat(tap.messages).noneMatch(message -> message.getBatch().getCaughtUp());
    }

    @Test
    void aNamedTableIsFoundBeforeItsEnablingThoughItsInstanceDoesNotShowItsName() {
        enableAheadOfTheHead();
        db.rename("b");
        String position = follow(from(EARLIEST, "a", "b_renamed")).hangUp();
        db.rename("b");
        insert("b", 1, 1);
        db.captureAll();

        assertThat(follow(from(after(position), "a", "b_renamed")).ids()).containsExactly(1L);
    }

    @Test
    void aNamedTableThatIsRenamedBeforeCaptureReachesItIsStillFollowed() {
        enableAheadOfTheHead();
        String position = follow(from(EARLIEST, "a", "b")).hangUp();
        db.rename("b");
        insert("b", 1, 1);
        db.captureAll();

        assertThat(follow(from(after(position), "a", "b")).ids()).containsExactly(1L);
    }

    @Test
    void cleanupOfATableThatWasAheadIsNoticedThoughItWasRenamed() {
        enableAheadOfTheHead();
        String position = follow(from(EARLIEST, "b")).hangUp();
        insert("b", 1, 1);
        db.rename("b");
        Lsn last = insert("b", 2, 2);
        db.captureAll();
        db.raiseMarks(last, instance -> true);
        db.purge();

        assertThat(follow(from(after(position), "b")).error()).isEqualTo("POSITION_EXPIRED dbo.b_renamed");
    }

    @Test
    void aRotationOfTablesIsAcceptedOnlyWhenEveryNameThatChangedHandsIsCleared() {
        track("archive", "current");
        String position = follow(from(EARLIEST)).hangUp();
        db.disable("archive", 0);
        db.rename("current", "archive");
        track("next");
        db.rename("next", "current");

        assertBothMustBeSnapshotted(position, "current", "archive");
    }

    @Test
    void tablesThatSwapNamesInterruptTheirSubscribersUntilBothAreCleared() {
        track("a", "b");
        Tap live = follow(from(EARLIEST));
        db.rename("a", "b");
        db.rename("b", "a");
        insert("a", 1, 1);
        capture();

        assertThat(live.error()).isEqualTo("CAPTURE_INTERRUPTED dbo.b");
        assertThat(live.ids()).isEmpty();
        assertBothMustBeSnapshotted(live.position, "a", "b");
    }

    @Test
    void aTableThatTakesTheNameOfOneThatWasRenamedMustBeSnapshotted() {
        track("t", "staging");
        insert("staging", 1, 1);
        db.captureAll();
        Tap live = follow(from(EARLIEST, "t"));
        String position = live.position;
        db.rename("t");
        insert("t", 2, 2);
        capture();
        db.rename("staging", "t");
        insert("staging", 3, 3);
        capture();

        assertThat(live.error()).isEqualTo("CAPTURE_INTERRUPTED dbo.t");
        assertThat(follow(from(after(position), "t")).error()).isEqualTo("CAPTURE_INTERRUPTED dbo.t");
        assertThat(follow(from(after(position), "t").addSnapshotTables("t")).ids())
                .containsExactly(2L, 1L, 3L);
    }

    @Test
    void aTableThatWasRenamedOutOfTheSelectionCanBeSnapshotted() {
        track("t", "staging", "other");
        String position = follow(from(EARLIEST, "t")).hangUp();
        db.rename("t", "staging");
        db.rename("staging", "t");
        position = follow(from(after(position), "t").addSnapshotTables("t")).hangUp();
        db.rename("t", "t");
        db.rename("staging", "staging");
        insert("staging", 1, 1);
        db.captureAll();
        SubscribeRequest.Builder recovery = from(after(position), "t").addSnapshotTables("t");
        assertThat(follow(recovery).failure.orElseThrow()).hasMessageContaining("among them: dbo.staging.");

        Tap both = follow(recovery.addSnapshotTables("staging"));

        assertThat(both.error()).isEqualTo("none");
        assertThat(both.ids()).containsExactly(1L);
        String interrupted = both.messages.get(0).getStarted().getPosition();
        assertThat(follow(from(after(interrupted), "t")).messages)
                .flatMap(message -> message.getBatch().getClearedList())
                .containsExactlyInAnyOrder("dbo.t", "dbo.staging");
        assertThat(follow(recovery.addSnapshotTables("other")).error()).isEqualTo("INVALID_REQUEST");
    }

    @Test
    void twoNewTablesThatTakeTheNamesOfRenamedOnesAreNoticedAmongMany() {
        track(IntStream.range(0, 200).mapToObj(i -> "t" + i).toArray(String[]::new));
        String position = follow(from(EARLIEST)).hangUp();
        for (String name : List.of("t0", "t1")) {
            db.rename(name);
            track("next_" + name);
            db.rename("next_" + name, name);
        }

        assertThat(follow(from(after(position))).error()).isEqualTo("CAPTURE_INTERRUPTED dbo.t1");
        assertThat(follow(from(after(position)).addSnapshotTables("*")).error()).isEqualTo("none");
    }

    @Test
    void aSelectedStagingTableThatIsRenamedIntoPlaceMustBeSnapshotted() {
        track("a", "t", "staging");
        Tap live = follow(from(EARLIEST));
        db.rename("t");
        db.rename("staging", "t");
        insert("staging", 1, 1);
        capture();

        assertThat(live.error()).isEqualTo("CAPTURE_INTERRUPTED dbo.t");
        assertThat(follow(from(after(live.position))).error()).isEqualTo("CAPTURE_INTERRUPTED dbo.t");
        Tap recovered = follow(from(after(live.position)).addSnapshotTables("t"));
        assertThat(recovered.error()).isEqualTo("none");
        assertThat(recovered.ids()).containsExactly(1L);
    }

    private void assertBothMustBeSnapshotted(String position, String one, String other) {
        for (List<String> tooFew : List.of(List.<String>of(), List.of(one), List.of(other))) {
            assertThat(follow(from(after(position)).addAllSnapshotTables(tooFew))
                            .error())
                    .as("with a snapshot of %s", tooFew)
                    .startsWith("CAPTURE_INTERRUPTED");
        }
        Tap both = follow(from(after(position)).addSnapshotTables(one).addSnapshotTables(other));
        assertThat(both.error()).isEqualTo("none");
        assertThat(both.messages)
                .flatMap(message -> message.getBatch().getClearedList())
                .containsExactlyInAnyOrder("dbo." + one, "dbo." + other);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTableThatWaitsForItsSnapshotDoesNotShowANameThatIsNotGranted(boolean resumes) {
        replica().grants = new AllBut("secret");
        track("t");
        Tap tap = open(from(SNAPSHOT, "t"));
        tap.stallsAfter = 0;
        settle();
        db.rename("t", "secret");
        if (resumes) {
            tap = open(from(after(tap.messages.get(0).getStarted().getPosition()), "t"));
        } else {
            tap.readOn();
        }
        settle();

        assertThat(tap.messages + " " + tap.failure).doesNotContain("secret");
        assertThat(tap.error()).isEqualTo(resumes ? "CAPTURE_INTERRUPTED t" : "PERMISSION_DENIED dbo.t");
    }

    private record AllBut(String denied) implements Grants {
        @Override
        public boolean allows(TableName table) {
            return !table.equals(new TableName("dbo", denied));
        }

        @Override
        public boolean allows(TableName table, String column) {
            return allows(table);
        }

        @Override
        public boolean allowsEveryColumn(TableName table) {
            return allows(table);
        }

        @Override
        public boolean mayBe(Table hidden) {
            return true;
        }
    }

    private void enableAheadOfTheHead() {
        track("a");
        db.create("b", Design.NARROW);
        db.enable("b");
    }

    private void reenableAround(Runnable uncaptured) {
        db.disable("b", 0);
        uncaptured.run();
        db.enable("b");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTableThatIsRenamedWhileItWaitsForItsSnapshotIsCopied(boolean resumes) {
        track("t");
        insert("t", 1, 3);
        db.captureAll();
        Tap tap = open(from(SNAPSHOT, "t"));
        tap.stallsAfter = 0;
        settle();
        db.rename("t");
        if (resumes) {
            tap = open(from(after(tap.messages.get(0).getStarted().getPosition()), "t"));
        } else {
            tap.readOn();
        }
        settle();

        assertThat(tap.error()).isEqualTo("none");
        assertThat(tap.ids()).isEqualTo(range(1, 3));
    }

    @Test
    void aTableThatIsRenamedBeforeTheStartTimeIsStillFollowed() {
        track("t");
        Start soon = Start.newBuilder()
                .setTime(Messages.timestamp(loop.now().plusSeconds(5)))
                .build();
        Tap tap = follow(from(soon, "t"));
        db.rename("t");
        insert("t", 1, 1);
        capture();

        assertThat(tap.ids()).containsExactly(1L);
    }

    @Test
    void aRestoreToBeforeTheFirstScanDoesNotMakeAFollowedTableNew() {
        link.catalogs = new Catalogs(true);
        db.create("t", Design.NARROW);
        db.enable("t");
        int beforeTheScan = db.primary().events;
        insert("t", 1, 1);
        job.running = true;
        Tap tap = follow(from(EARLIEST));
        job.running = false;
        settle();

        db.restore(beforeTheScan);
        settle();

        assertThat(tap.error()).isEqualTo("CAPTURE_INTERRUPTED dbo.t");
    }

    @Test
    void aSnapshotDoesNotGoBackToTheOriginOnASecondaryThatHasCapturedNothing() {
        link.catalogs = new Catalogs(true);
        db.create("t", Design.NARROW);
        db.enable("t");
        db.replicate(db.primary().events);
        db.captureAll();
        String position = follow(from(SNAPSHOT)).messages.get(0).getStarted().getPosition();
        link.usesSecondary = true;

        assertThat(follow(from(after(position))).error()).isEqualTo("SOURCE_BEHIND");
    }

    @Test
    void aSecondaryThatHasCapturedNothingYetIsOnlyBehind() {
        db.create("t", Design.NARROW);
        db.enable("t");
        db.replicate(db.primary().events);
        db.captureAll();
        String position = follow(from(EARLIEST)).hangUp();
        link.usesSecondary = true;

        assertThat(follow(from(after(position))).error()).isEqualTo("SOURCE_BEHIND");
    }

    @Test
    void netChangesDoNotResumeWithoutATableThatJoinedInTheirRange() {
        track("a", "b");
        insert("b", 1, 2);
        insert("a", 3, 3);
        db.captureAll();
        Tap net = follow(from(EARLIEST).setEnd(CAUGHT_UP).setNetChanges(true));
        SubscribeRequest.Builder rest =
                from(after(net.changes.get(0).position())).setEnd(CAUGHT_UP).setNetChanges(true);
        assertThat(follow(rest).ids()).containsExactly(2L, 3L);

        db.disable("b", 0);

        assertThat(follow(rest).error()).isEqualTo("CAPTURE_INTERRUPTED");
    }

    @Test
    void halfAKeyUpdateIsNotPassedOverWhenItsInstanceGoes() {
        db.create("t", Design.HEAP);
        insert("t", 1, 1);
        db.enable("t");
        db.enable("t");
        db.commit(sql -> sql.shift("t", 1, 1));
        db.captureAll();
        Start betweenTheHalves = after(follow(from(EARLIEST)).changes.get(0).position());
        assertThat(follow(from(betweenTheHalves)).ids()).containsExactly(2L);

        db.disable("t", 1);

        assertThat(follow(from(betweenTheHalves)).error()).isEqualTo("CAPTURE_INTERRUPTED dbo.t");
    }
}
