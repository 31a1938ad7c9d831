package dev.tailrace.service.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SharesTest {
    @Test
    void aStandbyTakesNothingFromTheActiveWorker() {
        List<Optional<String>> holders = List.of(Optional.of("z"));

        assertThat(Shares.of("z", List.of("a", "z"), holders)).isEqualTo(1);
        assertThat(Shares.of("a", List.of("a", "z"), holders)).isZero();
    }

    @Test
    void sharesAddUpAndDifferByOneAtMost() {
        Random random = new Random(5);
        for (int i = 0; i < 500; i++) {
            List<String> workers = IntStream.rangeClosed(0, random.nextInt(6))
                    .mapToObj(n -> "w" + n)
                    .toList();
            List<Optional<String>> holders = random.ints(1 + random.nextInt(20), 0, 8)
                    .mapToObj(n -> Optional.of("w" + n))
                    .toList();

            List<Integer> shares = workers.stream()
                    .map(worker -> Shares.of(worker, workers, holders))
                    .toList();

            assertThat(shares.stream().mapToInt(share -> share).sum()).isEqualTo(holders.size());
            assertThat(Collections.max(shares) - Collections.min(shares)).isLessThanOrEqualTo(1);
        }
    }
}
