package dev.tailrace.client.internal.decode;

import dev.tailrace.client.Change;
import dev.tailrace.client.Origin;
import dev.tailrace.client.Position;
import dev.tailrace.client.Sequence;
import dev.tailrace.client.Transaction;
import org.jspecify.annotations.Nullable;

/** The place of a change, which is only worked out if someone asks. */
public final class WireOrigin implements Origin {
    /** The offset of a field that the change does not have. */
    static final int MISSING = -1;

    /** What the changes of one transaction in one batch share. */
    record Shared(Transaction transaction, String batchPrefix, String transactionPart) {}

    private final Shared shared;
    private final byte[] change;
    private final int sequenceAt;
    private final int partAt;
    private final long fragmentBytes;

    WireOrigin(Shared shared, byte[] change, int sequenceAt, int partAt, long fragmentBytes) {
        this.shared = shared;
        this.change = change;
        this.sequenceAt = sequenceAt;
        this.partAt = partAt;
        this.fragmentBytes = fragmentBytes;
    }

    /** Returns the encoded size of a change that came from a stream, with its large values. */
    public static long sizeOf(Change change) {
        WireOrigin origin = (WireOrigin) change.origin();
        return origin.change.length + origin.fragmentBytes;
    }

    @Override
    public Position position() {
        return new Position(shared.batchPrefix
                + shared.transactionPart
                + (partAt == MISSING ? "" : new Wire(change, partAt).string()));
    }

    @Override
    public Sequence sequence() {
        return new Sequence(sequenceAt == MISSING ? new byte[0] : new Wire(change, sequenceAt).bytes());
    }

    @Override
    public Transaction transaction() {
        return shared.transaction;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof WireOrigin that && position().equals(that.position());
    }

    @Override
    public int hashCode() {
        return position().hashCode();
    }

    @Override
    public String toString() {
        return position().text();
    }
}
