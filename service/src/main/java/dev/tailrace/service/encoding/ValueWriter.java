package dev.tailrace.service.encoding;

import static com.google.protobuf.CodedOutputStream.computeByteArraySize;
import static com.google.protobuf.CodedOutputStream.computeUInt32SizeNoTag;
import static com.google.protobuf.CodedOutputStream.computeUInt64SizeNoTag;
import static com.google.protobuf.CodedOutputStream.encodeZigZag64;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.WireFormat;
import dev.tailrace.contract.Ticks;
import dev.tailrace.service.capture.Row;
import dev.tailrace.service.catalog.ColumnType;
import dev.tailrace.v1.Absent;
import dev.tailrace.v1.DateTimeOffset;
import dev.tailrace.v1.Value;
import dev.tailrace.v1.Variant;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.UUID;

/** Writes the values of a {@link Row} as {@code Value} fields, without building a message for each. Not thread-safe. */
final class ValueWriter {
    private static final int MAX_UTF8_BYTES_PER_CHAR = 3;
    private static final VarHandle UNIT = MethodHandles.byteArrayViewVarHandle(char[].class, ByteOrder.LITTLE_ENDIAN);

    private final CharsetEncoder utf8 = StandardCharsets.UTF_8.newEncoder();
    private CharBuffer chars = CharBuffer.allocate(0);
    private ByteBuffer encoded = ByteBuffer.allocate(0);

    /** Throws {@link ClassCastException} if the value is not of the kind, as after a retype that is not yet known. */
    void write(CodedOutputStream out, int field, ColumnType.Kind kind, int scale, Object value) throws IOException {
        switch (kind) {
            case BOOLEAN -> varint(out, field, Value.BOOLEAN_FIELD_NUMBER, (Boolean) value ? 1 : 0);
            case INTEGER -> signed(out, field, Value.INTEGER_FIELD_NUMBER, ((Number) value).longValue());
            case DECIMAL ->
                string(
                        out,
                        field,
                        Value.DECIMAL_FIELD_NUMBER,
                        ((BigDecimal) value).setScale(scale).toPlainString());
            case REAL ->
                open(out, field, 1 + Float.BYTES).writeFloat(Value.REAL_FIELD_NUMBER, ((Number) value).floatValue());
            case DOUBLE ->
                open(out, field, 1 + Double.BYTES)
                        .writeDouble(Value.DOUBLE_FIELD_NUMBER, ((Number) value).doubleValue());
            case TEXT -> text(out, field, (byte[]) value);
            case BINARY -> bytes(out, field, Value.BINARY_FIELD_NUMBER, (byte[]) value);
            case DATE -> signed(out, field, Value.DATE_FIELD_NUMBER, ((LocalDate) value).toEpochDay());
            case TIME -> varint(out, field, Value.TIME_FIELD_NUMBER, Ticks.of((LocalTime) value));
            case DATE_TIME -> signed(out, field, Value.DATE_TIME_FIELD_NUMBER, Ticks.of((LocalDateTime) value));
            case DATE_TIME_OFFSET -> out.writeMessage(field, withOffset((OffsetDateTime) value));
            case UUID -> bytes(out, field, Value.UUID_FIELD_NUMBER, bytes((UUID) value));
            case VARIANT -> variant(out, field, (Row.Tagged) value);
            case UNKNOWN -> throw new IllegalStateException("A column of an unknown type was read");
        }
    }

    void absent(CodedOutputStream out, int field, Absent why) throws IOException {
        varint(out, field, Value.ABSENT_FIELD_NUMBER, why.getNumber());
    }

    /** The encoder refuses half of a surrogate pair, where a {@code String} would put a question mark. */
    private void text(CodedOutputStream out, int field, byte[] units) throws IOException {
        int length = units.length / 2;
        if (chars.capacity() < length) {
            chars = CharBuffer.allocate(2 * length);
            encoded = ByteBuffer.allocate(MAX_UTF8_BYTES_PER_CHAR * chars.capacity());
        }
        char[] array = chars.array();
        for (int i = 0; i < length; i++) {
            array[i] = (char) UNIT.get(units, 2 * i);
        }
        if (units.length % 2 != 0
                || utf8.reset()
                        .encode(chars.clear().limit(length), encoded.clear(), true)
                        .isError()) {
            bytes(out, field, Value.UTF16_FIELD_NUMBER, units);
        } else {
            int size = encoded.position();
            open(out, field, 1 + computeUInt32SizeNoTag(size) + size)
                    .writeByteArray(Value.TEXT_FIELD_NUMBER, encoded.array(), 0, size);
        }
    }

    private void variant(CodedOutputStream out, int field, Row.Tagged tagged) throws IOException {
        ColumnType type = tagged.type();
        ByteString.Output buffer = ByteString.newOutput();
        Variant.newBuilder()
                .setType(type.name())
                .setPrecision(type.precision())
                .setScale(type.scale())
                .build()
                .writeTo(buffer);
        CodedOutputStream inner = CodedOutputStream.newInstance(buffer, 128);
        write(inner, Variant.VALUE_FIELD_NUMBER, type.kind(), type.scale(), tagged.value());
        inner.flush();
        bytes(out, field, Value.VARIANT_FIELD_NUMBER, buffer.toByteString().toByteArray());
    }

    private static Value withOffset(OffsetDateTime time) {
        return Value.newBuilder()
                .setDateTimeOffset(DateTimeOffset.newBuilder()
                        .setDateTime(Ticks.of(time.toLocalDateTime()))
                        .setOffsetMinutes(time.getOffset().getTotalSeconds() / 60))
                .build();
    }

    private static byte[] bytes(UUID uuid) {
        return ByteBuffer.allocate(16)
                .putLong(uuid.getMostSignificantBits())
                .putLong(uuid.getLeastSignificantBits())
                .array();
    }

    private static void signed(CodedOutputStream out, int field, int kind, long number) throws IOException {
        varint(out, field, kind, encodeZigZag64(number));
    }

    private static void varint(CodedOutputStream out, int field, int kind, long number) throws IOException {
        open(out, field, computeUInt32SizeNoTag(kind << 3) + computeUInt64SizeNoTag(number))
                .writeUInt64(kind, number);
    }

    private static void string(CodedOutputStream out, int field, int kind, String text) throws IOException {
        bytes(out, field, kind, text.getBytes(StandardCharsets.UTF_8));
    }

    private static void bytes(CodedOutputStream out, int field, int kind, byte[] bytes) throws IOException {
        open(out, field, computeByteArraySize(kind, bytes)).writeByteArray(kind, bytes);
    }

    private static CodedOutputStream open(CodedOutputStream out, int field, int size) throws IOException {
        out.writeTag(field, WireFormat.WIRETYPE_LENGTH_DELIMITED);
        out.writeUInt32NoTag(size);
        return out;
    }
}
