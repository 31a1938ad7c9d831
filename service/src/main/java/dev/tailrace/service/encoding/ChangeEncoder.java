package dev.tailrace.service.encoding;

import static dev.tailrace.v1.Change.AFTER_FIELD_NUMBER;
import static dev.tailrace.v1.Change.BEFORE_FIELD_NUMBER;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import dev.tailrace.service.capture.ChangeRow;
import dev.tailrace.service.capture.Row;
import dev.tailrace.service.capture.RowAddress;
import dev.tailrace.service.capture.TableRow;
import dev.tailrace.service.catalog.Column;
import dev.tailrace.service.catalog.ColumnType;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.position.Coordinate;
import dev.tailrace.service.position.Key;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.position.PositionFormat;
import dev.tailrace.v1.Absent;
import dev.tailrace.v1.Change;
import dev.tailrace.v1.Fragmented;
import dev.tailrace.v1.Operation;
import dev.tailrace.v1.Value;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Turns the rows of one capture instance into {@code Change} messages, and decides what a NULL in a change table means.
 * Not thread-safe.
 */
public final class ChangeEncoder {
    private final Instance instance;
    private final Column[] columns;
    private final ColumnType.Kind[] kinds;
    private final boolean[] large;
    private final ValueWriter values = new ValueWriter();
    private final List<Slot> slots = new ArrayList<>();
    private byte[] scratch = new byte[1_024];
    private CodedOutputStream out = CodedOutputStream.newInstance(scratch);

    public ChangeEncoder(Instance instance) {
        this.instance = instance;
        columns = instance.columns().toArray(Column[]::new);
        kinds = Arrays.stream(columns).map(column -> column.type().kind()).toArray(ColumnType.Kind[]::new);
        large = new boolean[columns.length];
        for (int i = 0; i < large.length; i++) {
            large[i] = columns[i].type().isLarge();
        }
    }

    /** Whether a mask has the bit of a column. The last byte holds the first eight columns. */
    public static boolean isSet(byte[] mask, int column) {
        int index = mask.length - 1 - column / 8;
        return index >= 0 && (mask[index] >> (column % 8) & 1) != 0;
    }

    public boolean changesKey(ChangeRow update) {
        for (int column : instance.shape().key()) {
            if (isSet(update.mask(), column)) {
                return true;
            }
        }
        return false;
    }

    public EncodedChange insert(Envelope envelope, ChangeRow row) {
        return change(
                Operation.OPERATION_INSERT,
                envelope,
                row.at(),
                Key.START,
                () -> after(row, row.at().lsn()));
    }

    /** The second row is the after row if the first is the before row of an update, and otherwise the same. */
    public EncodedChange delete(Envelope envelope, ChangeRow row, ChangeRow pair) {
        return change(Operation.OPERATION_DELETE, envelope, row.at(), Key.START, () -> before(row, pair));
    }

    public EncodedChange update(Envelope envelope, ChangeRow before, ChangeRow after) {
        return change(Operation.OPERATION_UPDATE, envelope, after.at(), Key.START, () -> {
            before(before, after);
            after(after, after.at().lsn());
            byte[] mask = after.mask();
            for (int i = 0; i < columns.length; i++) {
                if (isSet(mask, i)) {
                    out.writeUInt32(Change.CHANGED_FIELD_NUMBER, i);
                }
            }
        });
    }

    public EncodedChange read(Envelope envelope, Coordinate at, TableRow row) {
        return change(Operation.OPERATION_READ, envelope, at, row.key(), () -> after(row, Lsn.MAX));
    }

    private interface Images {
        void write() throws IOException;
    }

    private EncodedChange change(Operation operation, Envelope envelope, Coordinate at, Key key, Images images) {
        while (true) {
            out = CodedOutputStream.newInstance(scratch);
            slots.clear();
            try {
                out.writeEnum(Change.OPERATION_FIELD_NUMBER, operation.getNumber());
                out.writeUInt32(Change.SCHEMA_ID_FIELD_NUMBER, instance.schemaId());
                images.write();
                out.writeByteArray(Change.SEQUENCE_FIELD_NUMBER, at.sequence());
                out.writeByteArray(
                        Change.POSITION_PART_FIELD_NUMBER,
                        operation == Operation.OPERATION_READ
                                ? PositionFormat.placePart(key)
                                : PositionFormat.placePart(at, instance.tableId(), instance.id()));
                ByteString bytes = ByteString.copyFrom(scratch, 0, out.getTotalBytesWritten());
                return new EncodedChange(
                        instance, envelope, at, key, bytes, slots.isEmpty() ? List.of() : List.copyOf(slots));
            } catch (CodedOutputStream.OutOfSpaceException tooSmall) {
                scratch = new byte[4 * scratch.length];
            } catch (IOException impossible) {
                throw new UncheckedIOException(impossible);
            }
        }
    }

    private void before(ChangeRow row, ChangeRow pair) throws IOException {
        for (int i = 0; i < columns.length; i++) {
            if (large[i] && columns[i].type().isLegacyLarge()) {
                values.absent(out, BEFORE_FIELD_NUMBER, Absent.ABSENT_UNAVAILABLE);
            } else {
                // The before row has no large value that the update left alone.
                boolean unchanged = large[i] && !isSet(row.mask(), i);
                value(BEFORE_FIELD_NUMBER, unchanged ? pair : row, i, row.at().lsn());
            }
        }
    }

    private void after(Row row, Lsn lsn) throws IOException {
        for (int i = 0; i < columns.length; i++) {
            value(AFTER_FIELD_NUMBER, row, i, lsn);
        }
    }

    private void value(int field, Row row, int index, Lsn lsn) throws IOException {
        Column column = columns[index];
        Object value = row.value(index);
        if (value == null) {
            boolean recorded = column.isRead()
                    && (lsn.equals(Lsn.MAX)
                            ? !column.dropped()
                            : column.absentFrom().isAfter(lsn));
            values.absent(out, field, recorded ? Absent.ABSENT_NULL : Absent.ABSENT_UNAVAILABLE);
        } else if (value instanceof Row.Deferred deferred) {
            out.writeMessage(field, placeholder(row, index, deferred));
        } else {
            values.write(out, field, kinds[index], column.type().scale(), value);
        }
    }

    private Value placeholder(Row row, int column, Row.Deferred deferred) {
        RowAddress address = row instanceof ChangeRow change
                ? new RowAddress.InLog(change.at())
                : new RowAddress.InTable(((TableRow) row).key());
        Slot slot = slots.stream()
                .filter(each -> each.column() == column && each.row().equals(address))
                .findFirst()
                .orElseGet(() -> {
                    slots.add(new Slot(slots.size() + 1, instance, address, column, deferred));
                    return slots.getLast();
                });
        return Value.newBuilder()
                .setFragmented(Fragmented.newBuilder().setId(slot.id()).setText(kinds[column] == ColumnType.Kind.TEXT))
                .build();
    }
}
