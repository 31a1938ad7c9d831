package dev.tailrace.service.position;

import com.google.common.hash.Hashing;

/**
 * A set of tables, as its size and the sum of a hash of each id. Sums can be subtracted, so the few tables by which two
 * sets differ can be found again.
 */
public record Digest(int count, long sum) {
    public static final Digest EMPTY = new Digest(0, 0);

    public static Digest of(int tableId) {
        return new Digest(1, Hashing.murmur3_128().hashInt(tableId).asLong());
    }

    public Digest plus(Digest other) {
        return new Digest(count + other.count, sum + other.sum);
    }

    public Digest minus(Digest other) {
        return new Digest(count - other.count, sum - other.sum);
    }
}
