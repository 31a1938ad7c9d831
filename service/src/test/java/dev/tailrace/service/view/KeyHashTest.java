package dev.tailrace.service.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.v1.Value;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KeyHashTest {
    private static int partition(Value.Builder... key) {
        return KeyHash.partition(Arrays.stream(key).map(Value.Builder::build).toList(), 256);
    }

    private static Value.Builder text(String text) {
        return Value.newBuilder().setText(text);
    }

    @Test
    void keysThatCollationsHoldEqualShareAPartition() {
        assertThat(partition(text("Crème brûlée  "))).isEqualTo(partition(text("CREME BRULEE")));
        assertThat(partition(text("Straße"))).isEqualTo(partition(text("STRASSE")));
        assertThat(partition(Value.newBuilder().setDecimal("700.00")))
                .isEqualTo(partition(Value.newBuilder().setInteger(700)));
    }

    /** Stored positions depend on these. */
    @Test
    void partitionsNeverMove() {
        assertThat(List.of(
                        partition(Value.newBuilder().setInteger(1)),
                        partition(text("boat")),
                        partition(text("a"), Value.newBuilder().setInteger(-2))))
                .containsExactly(147, 192, 70);
    }

    @Test
    void consecutiveKeysSpreadEvenly() {
        Map<Integer, Long> sizes = IntStream.range(0, 8_000)
                .mapToObj(id -> KeyHash.partition(
                        List.of(Value.newBuilder().setInteger(id).build()), 8))
                .collect(Collectors.groupingBy(index -> index, Collectors.counting()));

        assertThat(sizes.values())
                .hasSize(8)
                .allSatisfy(size -> assertThat(size).isBetween(850L, 1_150L));
    }
}
