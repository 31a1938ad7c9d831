package dev.tailrace.service.position;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_INVALID_REQUEST;

import dev.tailrace.contract.LsnText;
import dev.tailrace.service.error.TailraceException;
import java.nio.ByteBuffer;

/** A SQL Server log sequence number: ten bytes, ordered as an unsigned integer. */
public record Lsn(long high, char low) implements Comparable<Lsn> {
    public static final int BYTES = 10;
    public static final Lsn ZERO = new Lsn(0, Character.MIN_VALUE);
    public static final Lsn MAX = new Lsn(-1, Character.MAX_VALUE);

    public static Lsn of(byte[] bytes) {
        if (bytes.length != BYTES) {
            throw new IllegalArgumentException("An LSN has 10 bytes, not " + bytes.length);
        }
        return read(ByteBuffer.wrap(bytes));
    }

    public static Lsn parse(String text) {
        return LsnText.parse(text)
                .map(Lsn::of)
                .orElseThrow(() -> new TailraceException(
                        ERROR_REASON_INVALID_REQUEST, "Malformed LSN: " + LsnText.EXPECTED + "."));
    }

    static Lsn read(ByteBuffer in) {
        return new Lsn(in.getLong(), in.getChar());
    }

    ByteBuffer write(ByteBuffer out) {
        return out.putLong(high).putChar(low);
    }

    public byte[] bytes() {
        return write(ByteBuffer.allocate(BYTES)).array();
    }

    /** The next number, which need not be a commit. {@link #MAX} has none and stays. */
    public Lsn next() {
        return equals(MAX) ? this : new Lsn(low == Character.MAX_VALUE ? high + 1 : high, (char) (low + 1));
    }

    /** The number before. {@link #ZERO} has none and stays. */
    public Lsn previous() {
        return equals(ZERO) ? this : new Lsn(low == Character.MIN_VALUE ? high - 1 : high, (char) (low - 1));
    }

    public boolean isAfter(Lsn other) {
        return compareTo(other) > 0;
    }

    @Override
    public int compareTo(Lsn other) {
        int byHigh = Long.compareUnsigned(high, other.high);
        return byHigh != 0 ? byHigh : Character.compare(low, other.low);
    }

    @Override
    public String toString() {
        return LsnText.format(bytes());
    }
}
