package dev.tailrace.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tailrace.testing.Observation.Changed;
import dev.tailrace.testing.Observation.Cleared;
import dev.tailrace.testing.Observation.CompleteThrough;
import dev.tailrace.testing.Observation.Consistent;
import dev.tailrace.testing.Observation.Ended;
import dev.tailrace.testing.Observation.OwedFrom;
import dev.tailrace.testing.Observation.Read;
import dev.tailrace.testing.Observation.Released;
import dev.tailrace.testing.Observation.Resumed;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class HistoryCheckerTest {
    private static final Changed ONE = new Changed("10", "a", Write.insert("t", row(1, 5)));
    private static final Changed TWO = new Changed("10", "b", Write.insert("t", row(2, 6)));
    private static final Changed RAISE = new Changed("20", "c", Write.update("t", row(1, 5), row(1, 50)));
    private static final Changed REMOVE = new Changed("30", "d", Write.delete("t", row(2, 6)));
    private static final Observation END = new Ended();

    private final Ledger ledger = new Ledger()
            .commit("10", List.of(ONE.write(), Write.insert("other", row(1, 1)), TWO.write()))
            .commit("20", List.of(RAISE.write()))
            .commit("30", List.of(REMOVE.write()));
    private Promise promise = new Promise(lsn -> true, Map.of("t", Filter.NONE), false);

    private static Map<String, Object> row(int id, int v) {
        return Map.of("id", id, "v", v);
    }

    private Optional<Guarantee> broken(Observation... seen) {
        return Optional.ofNullable(catchThrowableOfType(
                        Violation.class, () -> HistoryChecker.check(ledger, promise, List.of(seen))))
                .map(Violation::guarantee);
    }

    @Test
    void aRightHistoryAndAPrefixOfItPass() {
        assertThat(broken(ONE, new Resumed(), TWO, new CompleteThrough("19"), RAISE, REMOVE, END))
                .isEmpty();
        assertThat(broken(ONE, new CompleteThrough("09"))).isEmpty();
    }

    @Test
    void eachFaultIsNamedAfterItsGuarantee() {
        assertThat(broken(TWO, ONE)).contains(Guarantee.ORDERED);
        assertThat(broken(ONE, new Changed("10", "a", TWO.write()))).contains(Guarantee.ORDERED);
        assertThat(broken(ONE, RAISE)).contains(Guarantee.COMPLETE);
        assertThat(broken(ONE, new CompleteThrough("10"))).contains(Guarantee.COMPLETE);
        assertThat(broken(ONE, TWO, RAISE, END)).contains(Guarantee.COMPLETE);
        assertThat(broken(ONE, TWO, ONE)).contains(Guarantee.UNIQUE);
        assertThat(broken(ONE, new Resumed(), ONE)).contains(Guarantee.RESUMABLE);
        assertThat(broken(ONE, new Resumed(), RAISE)).contains(Guarantee.RESUMABLE);
        assertThat(broken(ONE, new CompleteThrough("10"), TWO)).contains(Guarantee.TRUTHFUL_PROGRESS);
        assertThat(broken(new Changed("10", "a", Write.insert("t", row(1, 4))))).contains(Guarantee.EXACT);
        assertThat(broken(new Changed("10", "a", Write.insert("other", row(1, 1)))))
                .contains(Guarantee.EXACT);
    }

    @Test
    void onlyTheRangeMayArrive() {
        promise = new Promise("20"::equals, promise.tables(), false);

        assertThat(broken(RAISE, END)).isEmpty();
        assertThat(broken(RAISE, REMOVE)).isPresent();
        assertThat(broken(TWO)).isPresent();
    }

    @Test
    void aTableIsOwedOnlyFromWhereItJoins() {
        assertThat(broken(new Released("t"), END)).isEmpty();
        assertThat(broken(new Released("t"), new OwedFrom("t", "20"), RAISE, REMOVE, END))
                .isEmpty();
        assertThat(broken(new Released("t"), new OwedFrom("t", "20"), REMOVE)).contains(Guarantee.COMPLETE);
    }

    @Test
    void aCopyMustEqualItsTableWhenItIsCalledConsistent() {
        Observation from = new OwedFrom("t", "20");
        Observation cleared = new Cleared("t");
        Observation newer = new Read("t", row(1, 50));
        Observation second = new Read("t", row(2, 6));
        Observation consistent = new Consistent();

        assertThat(broken(from, cleared, newer, second, RAISE, new CompleteThrough("20"), consistent))
                .isEmpty();
        assertThat(broken(from, cleared, newer, second, new CompleteThrough("10"), consistent))
                .contains(Guarantee.EXACT);
        assertThat(broken(from, cleared, newer, RAISE, new CompleteThrough("20"), consistent))
                .contains(Guarantee.EXACT);
        assertThat(broken(from, cleared, RAISE, REMOVE, second, new CompleteThrough("30"), consistent))
                .contains(Guarantee.EXACT);
        assertThat(broken(newer)).contains(Guarantee.EXACT);
    }

    @Test
    void aRowThatLeavesThePredicateIsOwedAsADelete() {
        Filter small = new Filter(row -> (int) row.get("v") < 10, Set.of(), Set.of(), Set.of(), false, true);
        promise = new Promise("20"::equals, Map.of("t", small), false);

        assertThat(broken(new Changed("20", "c", Write.delete("t", Map.of("id", 1))), END))
                .isEmpty();
        assertThat(broken(RAISE)).contains(Guarantee.EXACT);
    }

    @Test
    void netChangesAreOneForEachKeyThatDiffers() {
        promise = new Promise(lsn -> true, promise.tables(), true);

        assertThat(broken(new Changed("20", "c", Write.insert("t", row(1, 50))), END))
                .isEmpty();
        assertThat(broken(ONE)).contains(Guarantee.EXACT);
        assertThat(broken(END)).contains(Guarantee.COMPLETE);
    }
}
