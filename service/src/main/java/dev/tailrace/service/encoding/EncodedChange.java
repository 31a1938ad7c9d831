package dev.tailrace.service.encoding;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.position.Coordinate;
import dev.tailrace.service.position.Cursor;
import dev.tailrace.service.position.Key;
import dev.tailrace.v1.Change;
import java.util.List;

/**
 * A {@code Change} message, encoded once for every subscriber.
 *
 * @param key of a snapshot's row; {@link Key#START} for a change from the log
 */
public record EncodedChange(
        Instance instance, Envelope envelope, Coordinate at, Key key, ByteString bytes, List<Slot> slots) {

    /** About what the objects take in memory beside the bytes. */
    private static final int OVERHEAD = 150;

    public Cursor cursor() {
        return new Cursor(at, envelope.anchor(), instance.tableId(), instance.id());
    }

    public int weight() {
        return bytes.size() + OVERHEAD * (1 + slots.size());
    }

    public Change decode() {
        try {
            return Change.parseFrom(bytes);
        } catch (InvalidProtocolBufferException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    public EncodedChange with(Change other) {
        return new EncodedChange(instance, envelope, at, key, other.toByteString(), slots);
    }
}
