package dev.tailrace.service.state;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** How a group's partitions are shared out. */
final class Shares {
    private Shares() {}

    /** Those who hold most keep the odd partitions, so that a standby takes nothing from an active worker. */
    static int of(String worker, Collection<String> workers, List<Optional<String>> holders) {
        List<String> ranked = workers.stream()
                .sorted(Comparator.comparingInt((String each) -> -Collections.frequency(holders, Optional.of(each)))
                        .thenComparing(Comparator.naturalOrder()))
                .toList();
        int rank = ranked.indexOf(worker);
        return rank < 0 ? 0 : holders.size() / ranked.size() + (rank < holders.size() % ranked.size() ? 1 : 0);
    }
}
