package dev.tailrace.service.position;

import com.google.common.hash.Hashing;
import java.nio.charset.StandardCharsets;

/**
 * A set of tables, as its size and the sum of a hash of each id or name. Sums can be subtracted, so the few tables by which two
 * sets differ can be found again.
 */
public record Digest(int count, long sum) {
    public static final Digest EMPTY = new Digest(0, 0);

    public static Digest of(int id) {
        return new Digest(1, Hashing.murmur3_128().hashInt(id).asLong());
    }

    public static Digest of(String name) {
        return new Digest(
                1,
                Hashing.murmur3_128().hashString(name, StandardCharsets.UTF_8).asLong());
    }

    /** The share of one table, from the shares of its id and its name. */
    public static Digest pair(Digest id, Digest name) {
        return new Digest(
                1,
                Hashing.murmur3_128()
                        .newHasher()
                        .putLong(id.sum)
                        .putLong(name.sum)
                        .hash()
                        .asLong());
    }

    public Digest plus(Digest other) {
        return new Digest(count + other.count, sum + other.sum);
    }

    public Digest minus(Digest other) {
        return new Digest(count - other.count, sum - other.sum);
    }
}
