package dev.tailrace.service.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.junit.jupiter.api.Assertions.assertAll;

import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import dev.tailrace.testing.Guarantee;
import dev.tailrace.testing.Violation;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code -Dsimulation.seeds=10000} runs more seeds, and {@code -Dsimulation.seed=N} one, with a trace of it. */
class SimulationTest {
    private static final int DEFAULT_SEEDS = 100;
    private static final List<String> MUST_BE_REACHED = List.of(
            "POSITION_EXPIRED",
            "CAPTURE_INTERRUPTED",
            "HISTORY_DIVERGED",
            "SOURCE_BEHIND",
            "SOURCE_UNAVAILABLE",
            "TABLE_NOT_FOUND",
            "FRAGMENT",
            "slice",
            "lock time-out",
            FakeSession.ON_SECONDARY,
            "ddl",
            "instance switch",
            "copy",
            "filtered copy",
            "table added",
            "table recovered",
            "net changes",
            "resume inside Following",
            "resume inside Copying",
            "resume inside Netting",
            "start POSITION",
            "start AFTER_LSN",
            "start AT_LSN",
            "start TIME",
            "start EARLIEST",
            "start NOW",
            "start SNAPSHOT",
            "end LSN",
            "end TIME",
            "end CAUGHT_UP");

    @Test
    void nothingIsLostRepeatedOrWrongWhateverHappens() {
        Long only = Long.getLong("simulation.seed");
        if (only != null) {
            run(only, true);
            return;
        }
        int seeds = Math.max(DEFAULT_SEEDS, Integer.getInteger("simulation.seeds", 0));
        Multiset<String> reached = TreeMultiset.create();
        assertAll(LongStream.rangeClosed(1, seeds).mapToObj(seed -> () -> reached.addAll(run(seed, false).reached)));
        System.out.println(seeds + " seeds reached " + reached);
        assertThat(reached.elementSet()).containsAll(MUST_BE_REACHED);
    }

    @Test
    void threeRenamedTablesAreFoundAgainThoughOneInstanceHasACustomName() {
        assertThatCode(() -> run(2605, false)).doesNotThrowAnyException();
    }

    @Test
    void aReaderAtTheOriginGetsPastACachedSegmentThatCleanupHasTaken() {
        assertThatCode(() -> run(5171, false)).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @ValueSource(longs = {2405, 3134, 3472, 3559, 4935, 5301, 6106, 6154, 6466, 6751, 7479, 7562, 7880, 8070})
    void renamesLaggingSecondariesAndRestoresRaiseNoFalseAlarm(long seed) {
        assertThatCode(() -> run(seed, false)).doesNotThrowAnyException();
    }

    @Test
    void aRestoreDoesNoHarmWhileEveryTableWaitsForItsSnapshot() {
        assertThatCode(() -> run(867, false)).doesNotThrowAnyException();
    }

    @Test
    void aSeedRunsTheSameEveryTime() {
        Simulation first = run(7, false);
        Simulation second = run(7, false);

        assertThat(second.loop.nanos()).isEqualTo(first.loop.nanos());
        assertThat(second.replicas.get(0).link.calls).isEqualTo(first.replicas.get(0).link.calls);
    }

    @ParameterizedTest
    @CsvSource({
        "INCLUSIVE_RESUME, RESUMABLE",
        "EARLY_HEARTBEAT, TRUTHFUL_PROGRESS",
        "NO_RETENTION_RECHECK, COMPLETE",
        "SEQVAL_ORDER, ORDERED",
        "MASK_BYTE_ORDER, EXACT",
        "NO_FENCE, EXACT"
    })
    void theCheckerCatchesAPlantedBug(Bug bug, Guarantee broken) {
        assertThat(LongStream.rangeClosed(1, DEFAULT_SEEDS).anyMatch(seed -> breaks(seed, bug, broken)))
                .isTrue();
    }

    private static boolean breaks(long seed, Bug bug, Guarantee guarantee) {
        try {
            new Simulation(seed, bug).run();
            return false;
        } catch (AssertionError caught) {
            return caught instanceof Violation violation && violation.guarantee() == guarantee;
        }
    }

    private static Simulation run(long seed, boolean traced) {
        Simulation simulation = new Simulation(seed, Bug.NONE);
        simulation.loop.tracing = traced;
        try {
            simulation.run();
        } catch (AssertionError | RuntimeException failure) {
            throw new AssertionError("Run it again with -Dsimulation.seed=" + seed + ": " + failure, failure);
        }
        return simulation;
    }
}
