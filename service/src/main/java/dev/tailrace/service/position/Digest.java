package dev.tailrace.service.position;

import com.google.common.hash.Hashing;
import java.nio.charset.StandardCharsets;

/**
 * A set of tables, as its size and the sum of a hash of each id or name. Sums can be subtracted, so the few tables by which two
 * sets differ can be found again.
 */
public record Digest(int count, long sum) {
    public static final Digest EMPTY = new Digest(0, 0);

    /** The id can be read back from its share, which is how {@link #isOneId} knows one. */
    public static Digest of(int id) {
        int high = hash(id);
        return new Digest(1, (long) high << 32 | Integer.toUnsignedLong(id ^ hash(high)));
    }

    public static Digest of(String name) {
        return new Digest(
                1,
                Hashing.murmur3_128().hashString(name, StandardCharsets.UTF_8).asLong());
    }

    /** Whether it is the share of some one id, and not what is left of sets that differ in more. */
    public boolean isOneId() {
        return equals(of((int) sum ^ hash((int) (sum >> 32))));
    }

    private static int hash(int value) {
        return Hashing.murmur3_32_fixed().hashInt(value).asInt();
    }

    public Digest plus(Digest other) {
        return new Digest(count + other.count, sum + other.sum);
    }

    public Digest minus(Digest other) {
        return new Digest(count - other.count, sum - other.sum);
    }
}
