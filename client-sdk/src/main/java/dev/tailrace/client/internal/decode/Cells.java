package dev.tailrace.client.internal.decode;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.tailrace.client.Presence;
import dev.tailrace.client.Variant;
import dev.tailrace.contract.Ticks;
import dev.tailrace.contract.Uuids;
import dev.tailrace.v1.Absent;
import dev.tailrace.v1.DateTimeOffset;
import dev.tailrace.v1.Fragmented;
import dev.tailrace.v1.Value;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The values of one image, left as they came and decoded when asked for. It does not change once it is filled. */
final class Cells {
    private static final int KIND_BITS = 5;
    private static final int KIND_MASK = (1 << KIND_BITS) - 1;

    private final byte[] data;

    /** For each value, its field number in the Value oneof, below its offset in the data or its Absent number. */
    private final int[] cells;

    /** Values that cannot wait, since they may refer to fragments. Most images have none. */
    private Object @Nullable [] resolved;

    private int size;

    private record Boxed(dev.tailrace.v1.Variant header, Cells inner) {}

    Cells(byte[] data, int capacity) {
        this.data = data;
        this.cells = new int[capacity];
    }

    static Cells omitted(int count) {
        Cells image = new Cells(new byte[0], count);
        Arrays.fill(image.cells, Absent.ABSENT_OMITTED_VALUE << KIND_BITS | Value.ABSENT_FIELD_NUMBER);
        image.size = count;
        return image;
    }

    void add(Wire value, Fragments fragments) throws InvalidProtocolBufferException {
        int cell = 0;
        while (value.hasMore()) {
            int tag = value.tag();
            int kind = Wire.field(tag);
            if (kind == Value.ABSENT_FIELD_NUMBER) {
                cell = (int) value.varint() << KIND_BITS | kind;
            } else {
                cell = kind <= Value.UTF16_FIELD_NUMBER ? value.offset() << KIND_BITS | kind : cell;
                value.skip(tag);
            }
        }
        cells[size] = cell;
        if (kind(size) == Value.FRAGMENTED_FIELD_NUMBER) {
            keep(fragments.resolve(Fragmented.parseFrom(at(size).bytes())));
        } else if (kind(size) == Value.VARIANT_FIELD_NUMBER) {
            var header = dev.tailrace.v1.Variant.parseFrom(at(size).bytes());
            byte[] encoded = header.getValue().toByteArray();
            Cells inner = new Cells(encoded, 1);
            inner.add(new Wire(encoded, 0), fragments);
            keep(new Boxed(header, inner));
        }
        size++;
    }

    boolean isFull() {
        return size == cells.length;
    }

    int kind(int index) {
        return cells[index] & KIND_MASK;
    }

    Presence presence(int index) {
        if (kind(index) != Value.ABSENT_FIELD_NUMBER) {
            return Presence.VALUE;
        }
        return switch (cells[index] >>> KIND_BITS) {
            case Absent.ABSENT_NULL_VALUE -> Presence.NULL;
            case Absent.ABSENT_OMITTED_VALUE -> Presence.OMITTED;
            default -> Presence.UNAVAILABLE;
        };
    }

    /** Returns a cursor at the value's payload. */
    Wire at(int index) {
        return new Wire(data, cells[index] >>> KIND_BITS);
    }

    /** Returns a value that is present, or null if it is of a kind that this version does not know. */
    @Nullable
    Object value(int index) {
        Wire in = at(index);
        return switch (kind(index)) {
            case Value.BOOLEAN_FIELD_NUMBER -> in.varint() != 0;
            case Value.INTEGER_FIELD_NUMBER -> in.signed();
            case Value.REAL_FIELD_NUMBER -> Float.intBitsToFloat((int) in.fixed(Float.BYTES));
            case Value.DOUBLE_FIELD_NUMBER -> Double.longBitsToDouble(in.fixed(Double.BYTES));
            case Value.DECIMAL_FIELD_NUMBER -> new BigDecimal(in.string());
            case Value.TEXT_FIELD_NUMBER -> in.string();
            case Value.BINARY_FIELD_NUMBER -> in.bytes();
            case Value.DATE_FIELD_NUMBER -> LocalDate.ofEpochDay(in.signed());
            case Value.TIME_FIELD_NUMBER -> Ticks.toTime(in.varint());
            case Value.DATE_TIME_FIELD_NUMBER -> Ticks.toDateTime(in.signed());
            case Value.DATE_TIME_OFFSET_FIELD_NUMBER -> dateTimeOffset(in.message());
            case Value.UUID_FIELD_NUMBER -> Uuids.read(ByteBuffer.wrap(in.bytes()));
            case Value.UTF16_FIELD_NUMBER -> Fragments.utf16(in.bytes());
            case Value.VARIANT_FIELD_NUMBER, Value.FRAGMENTED_FIELD_NUMBER -> kept(index);
            default -> null;
        };
    }

    private void keep(Object value) {
        if (resolved == null) {
            resolved = new Object[cells.length];
        }
        resolved[size] = value;
    }

    private @Nullable Object kept(int index) {
        Object value = requireNonNull(resolved)[index];
        if (value instanceof Boxed boxed) {
            Object inner = boxed.inner.value(0);
            return inner == null
                    ? null
                    : new Variant(boxed.header.getType(), boxed.header.getPrecision(), boxed.header.getScale(), inner);
        }
        return value instanceof byte[] bytes ? bytes.clone() : value;
    }

    private static OffsetDateTime dateTimeOffset(Wire in) {
        long ticks = 0;
        int minutes = 0;
        while (in.hasMore()) {
            int tag = in.tag();
            switch (Wire.field(tag)) {
                case DateTimeOffset.DATE_TIME_FIELD_NUMBER -> ticks = in.signed();
                case DateTimeOffset.OFFSET_MINUTES_FIELD_NUMBER -> minutes = (int) in.signed();
                default -> in.skip(tag);
            }
        }
        return Ticks.toDateTime(ticks).atOffset(ZoneOffset.ofTotalSeconds(minutes * 60));
    }
}
