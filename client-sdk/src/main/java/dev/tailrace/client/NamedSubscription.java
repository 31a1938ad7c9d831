package dev.tailrace.client;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * A subscription that the service keeps, and how far it has got.
 *
 * @param tables empty for every captured table
 * @param owner the caller that created it
 */
public record NamedSubscription(
        String name, String source, List<TableSelection> tables, String owner, List<Partition> partitions) {
    /**
     * One share of the keys.
     *
     * @param position the last acknowledged; absent while capture has not reached a start time
     * @param lsn that of the position
     * @param lag the commit time of the source's head, less that of the position; absent when either is unknown
     * @param worker who holds the lease
     */
    public record Partition(
            int index,
            Optional<Position> position,
            Optional<Lsn> lsn,
            Optional<Duration> lag,
            Optional<String> worker) {}
}
