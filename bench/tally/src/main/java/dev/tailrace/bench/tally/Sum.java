package dev.tailrace.bench.tally;

/** A count of events and the sum of their hashes. It does not depend on their order. */
public record Sum(long events, long checksum) {
    public static final Sum ZERO = new Sum(0, 0);

    public Sum plus(Sum other) {
        return new Sum(events + other.events, checksum + other.checksum);
    }

    public Sum minus(Sum other) {
        return new Sum(events - other.events, checksum - other.checksum);
    }

    /** Throws unless this is what was written. */
    public void verify(Sum written, String reader) {
        if (!equals(written)) {
            throw new IllegalStateException(
                    "%s received %d events with checksum %x, but %d with checksum %x were written"
                            .formatted(reader, events, checksum, written.events, written.checksum));
        }
    }
}
