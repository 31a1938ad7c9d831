package dev.tailrace.service.net;

import com.google.protobuf.ByteString;
import dev.tailrace.service.catalog.Column;
import dev.tailrace.service.encoding.EncodedChange;
import dev.tailrace.service.encoding.Messages;
import dev.tailrace.service.encoding.Slot;
import dev.tailrace.v1.Absent;
import dev.tailrace.v1.Change;
import dev.tailrace.v1.Fragmented;
import dev.tailrace.v1.Operation;
import dev.tailrace.v1.Value;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The one change that does what a key's first and last changes, and all between them, do together. */
final class NetEffect {
    private static final Value UNAVAILABLE = Messages.absent(Absent.ABSENT_UNAVAILABLE);

    private NetEffect() {}

    /**
     * As in SQL Server's net changes, a delete has the values that the row had last.
     *
     * @param changed the source ids of the columns that any of the changes set
     */
    static Optional<EncodedChange> of(EncodedChange first, EncodedChange last, BitSet changed) {
        Change opening = first.decode();
        Change closing = last.decode();
        boolean existed = opening.getOperation() != Operation.OPERATION_INSERT;
        if (closing.getOperation() == Operation.OPERATION_DELETE) {
            return existed ? Optional.of(last) : Optional.empty();
        }
        Change.Builder net = closing.toBuilder().clearBefore().clearChanged();
        if (!existed) {
            return Optional.of(
                    last.with(net.setOperation(Operation.OPERATION_INSERT).build()));
        }
        int shift = last.slots().size();
        List<Integer> earlierIds =
                first.instance().columns().stream().map(Column::sourceId).toList();
        List<Column> columns = last.instance().columns();
        for (int i = 0; i < columns.size(); i++) {
            int id = columns.get(i).sourceId();
            int earlier = first.instance().equals(last.instance()) ? i : earlierIds.indexOf(id);
            net.addBefore(earlier < 0 ? UNAVAILABLE : shifted(opening.getBefore(earlier), shift));
            if (changed.get(id)) {
                net.addChanged(i);
            }
        }
        List<Slot> slots = Stream.concat(
                        last.slots().stream(), first.slots().stream().map(slot -> slot.withId(slot.id() + shift)))
                .toList();
        ByteString bytes = net.setOperation(Operation.OPERATION_UPDATE).build().toByteString();
        return Optional.of(new EncodedChange(last.instance(), last.envelope(), last.at(), last.key(), bytes, slots));
    }

    private static Value shifted(Value value, int shift) {
        if (!value.hasFragmented()) {
            return value;
        }
        Fragmented placeholder = value.getFragmented();
        return Value.newBuilder()
                .setFragmented(placeholder.toBuilder().setId(placeholder.getId() + shift))
                .build();
    }
}
