package dev.tailrace.client;

import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Grows along a stream and is the same on every replica, so a sink that stores it with each row can ignore a change
 * that is not above it. The reads between two transactions share one.
 */
public final class Sequence implements Comparable<Sequence> {
    private final byte[] bytes;

    public Sequence(byte[] bytes) {
        this.bytes = bytes.clone();
    }

    /** Returns bytes that sort, unsigned, as the sequence does. */
    public byte[] bytes() {
        return bytes.clone();
    }

    @Override
    public int compareTo(Sequence other) {
        return Arrays.compareUnsigned(bytes, other.bytes);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Sequence that && Arrays.equals(bytes, that.bytes);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }

    /** Returns hex digits that sort as the sequence does. */
    @Override
    public String toString() {
        return HexFormat.of().withUpperCase().formatHex(bytes);
    }
}
