package dev.tailrace.service.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.v1.SnapshotPhase;
import dev.tailrace.v1.Start;
import dev.tailrace.v1.SubscribeResponse;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OrderTest extends Staged {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7})
    void aKeyShiftArrivesInCommandOrderWhateverThePageSize(int pageRows) {
        link.pageRows = pageRows;
        db.create("t", Design.NARROW);
        insert("t", 1, 10);
        db.enable("t");
        db.commit(sql -> sql.shift("t", 1, 300));
        db.captureAll();

        assertThat(follow(from(EARLIEST)).ids())
                .containsExactlyElementsOf(Iterables.concat(range(1, 10), range(301, 310)));
    }

    @Test
    void everyPositionResumesAcrossLsnsWithAwkwardBytes() {
        track("t");
        List<String> lsns = range(1, 40).stream()
                .map(i -> insert("t", 2 * i - 1, 2 * i).toString())
                .toList();
        db.captureAll();

        Tap whole = follow(from(EARLIEST));

        assertThat(lsns)
                .anyMatch(lsn -> lsn.matches("0x7F.*FFFF"))
                .anyMatch(lsn -> lsn.matches("0x80.*0000"))
                .anyMatch(lsn -> lsn.endsWith("80"));
        assertThat(whole.ids()).isEqualTo(range(1, 80));
        for (int i = 0; i < 80; i++) {
            Start start = after(whole.changes.get(i).position());
            assertThat(follow(from(start).setEnd(CAUGHT_UP)).ids()).isEqualTo(range(i + 2, 80));
        }
    }

    @Test
    void aSecondInstanceTakesOverAtItsStart() {
        switchInstanceAfter2000Commits();

        Tap tap = follow(from(EARLIEST));

        assertThat(tap.ids()).isEqualTo(range(1, 2_010));
        assertThat(columnCounts(tap)).containsExactly(3, 4);
        assertThat(tap.messages.stream().flatMap(message -> message.getBatch().getDdlList().stream()))
                .hasSize(1);
    }

    @Test
    void theNewerOfTwoInstancesWithEqualStartsIsRead() {
        switchInstanceAfter2000Commits();
        db.raiseMarks(db.primary().mapping.lowerKey(db.primary().head().lsn()), instance -> true);
        db.purge();

        Tap tap = follow(from(EARLIEST));

        assertThat(tap.ids()).containsExactly(2_009L, 2_010L);
        assertThat(columnCounts(tap)).containsExactly(4);
    }

    private void switchInstanceAfter2000Commits() {
        segmentBytes = 2_000;
        track("t");
        range(1, 2_000).forEach(id -> insert("t", id, id));
        db.addColumn("t");
        db.enable("t");
        range(2_001, 2_010).forEach(id -> insert("t", id, id));
        db.captureAll();
    }

    private static Stream<Integer> columnCounts(Tap tap) {
        return tap.messages.stream()
                .filter(SubscribeResponse::hasSchema)
                .map(message -> message.getSchema().getColumnsCount());
    }

    @Test
    void aSnapshotIsConsistentOnlyOnceCaptureHasPassedWhatItRead() {
        track("t");
        Lsn inserted = insert("t", 1, 100);

        Tap tap = follow(from(SNAPSHOT).setEnd(CAUGHT_UP));

        assertThat(tap.ids()).isEqualTo(range(1, 100));
        assertThat(tap.lastBatch().getSnapshot().getPhase()).isEqualTo(SnapshotPhase.SNAPSHOT_PHASE_COPIED);

        job.running = true;
        settle();

        assertThat(tap.ids()).containsExactlyElementsOf(Iterables.concat(range(1, 100), range(1, 100)));
        assertThat(tap.lastBatch().getSnapshot().getPhase()).isEqualTo(SnapshotPhase.SNAPSHOT_PHASE_CONSISTENT);
        assertThat(tap.lastBatch().getCompleteThrough()).isEqualTo(inserted.toString());
        assertThat(tap.ended).isTrue();
    }

    /** The steps are on a row that holds "old", unless the first is an insert. */
    @ParameterizedTest
    @CsvSource({
        "insert a, INSERT a",
        "insert a; update b, INSERT b",
        "insert a; delete, ''",
        "update new, UPDATE new",
        "delete, DELETE old",
        "delete; insert reborn, UPDATE reborn",
        "update doomed; delete, DELETE doomed",
        "insert a; delete; insert again, INSERT again"
    })
    void netChangesAreThoseThatSqlServerGives(String steps, String net) {
        db.create("t", Design.NARROW);
        if (!steps.startsWith("insert")) {
            db.commit(sql -> sql.insert("t", 1, Map.of("doc", "old")));
        }
        db.enable("t");
        for (String step : steps.split("; ", -1)) {
            Map<String, Object> values = Map.of("doc", step.substring(step.indexOf(' ') + 1));
            db.commit(sql -> {
                switch (step.charAt(0)) {
                    case 'i' -> sql.insert("t", 1, values);
                    case 'u' -> sql.update("t", 1, values);
                    default -> sql.delete("t", 1);
                }
            });
        }
        db.captureAll();

        Tap tap = follow(from(EARLIEST).setEnd(CAUGHT_UP).setNetChanges(true));

        assertThat(tap.ended).isTrue();
        assertThat(tap.error()).isEqualTo("none");
        assertThat(tap.writes().stream()
                        .map(write -> write.kind() + " "
                                + (write.after().isEmpty() ? write.before() : write.after()).get("doc"))
                        .collect(Collectors.joining(", ")))
                .isEqualTo(net);
    }
}
