package dev.tailrace.service.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CommitLogTest {
    @Test
    void aTimeRoundsUpToTheFirstDatetimeThatIsNotBeforeIt() {
        Random random = new Random(6);
        for (int i = 0; i < 2_000; i++) {
            Instant time = Instant.ofEpochSecond(
                    random.nextInt(),
                    random.nextBoolean() ? random.nextInt(1_000_000_000) : 1_000_000 * random.nextInt(1_000));

            Instant expected = Stream.iterate(Instant.ofEpochMilli(time.toEpochMilli()), each -> each.plusMillis(1))
                    .filter(each ->
                            !each.isBefore(time) && Set.of(0, 3, 7).contains(Math.floorMod(each.toEpochMilli(), 10)))
                    .findFirst()
                    .orElseThrow();

            assertThat(CommitLog.onDatetimeGrid(time)).isEqualTo(expected);
        }
    }
}
