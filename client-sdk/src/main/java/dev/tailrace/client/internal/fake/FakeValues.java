package dev.tailrace.client.internal.fake;

import com.google.protobuf.ByteString;
import dev.tailrace.client.Field;
import dev.tailrace.client.internal.decode.Components;
import dev.tailrace.contract.Ticks;
import dev.tailrace.v1.Absent;
import dev.tailrace.v1.DateTimeOffset;
import dev.tailrace.v1.Value;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The SQL type and the wire form of each Java type that a fake table can hold. */
final class FakeValues {
    private record Kind<T>(Class<T> type, String sqlType, BiConsumer<Value.Builder, T> writer) {
        void write(Value.Builder out, Object value) {
            writer.accept(out, type.cast(value));
        }
    }

    private static final List<Kind<?>> KINDS = List.of(
            new Kind<>(Boolean.class, "bit", Value.Builder::setBoolean),
            new Kind<>(Short.class, "smallint", (out, number) -> out.setInteger(number)),
            new Kind<>(Integer.class, "int", (out, number) -> out.setInteger(number)),
            new Kind<>(Long.class, "bigint", Value.Builder::setInteger),
            new Kind<>(Float.class, "real", Value.Builder::setReal),
            new Kind<>(Double.class, "float", Value.Builder::setDouble),
            new Kind<>(BigDecimal.class, "decimal", (out, number) -> out.setDecimal(number.toPlainString())),
            new Kind<>(String.class, "nvarchar", Value.Builder::setText),
            new Kind<>(byte[].class, "varbinary", (out, bytes) -> out.setBinary(ByteString.copyFrom(bytes))),
            new Kind<>(LocalDate.class, "date", (out, date) -> out.setDate(Math.toIntExact(date.toEpochDay()))),
            new Kind<>(LocalTime.class, "time", (out, time) -> out.setTime(Ticks.of(time))),
            new Kind<>(LocalDateTime.class, "datetime2", (out, time) -> out.setDateTime(Ticks.of(time))),
            new Kind<>(
                    OffsetDateTime.class,
                    "datetimeoffset",
                    (out, time) -> out.setDateTimeOffset(DateTimeOffset.newBuilder()
                            .setDateTime(Ticks.of(time.toLocalDateTime()))
                            .setOffsetMinutes(time.getOffset().getTotalSeconds() / 60))),
            new Kind<>(
                    UUID.class,
                    "uniqueidentifier",
                    (out, uuid) ->
                            out.setUuid(ByteString.fromHex(uuid.toString().replace("-", "")))));

    private FakeValues() {}

    static String sqlType(Class<?> type) {
        return kind(type).sqlType;
    }

    static Value encode(@Nullable Object value) {
        Value.Builder out = Value.newBuilder();
        if (value instanceof Field<?> field) {
            return field.presence().isKnown()
                    ? encode(field.value())
                    : out.setAbsent(Absent.valueOf("ABSENT_" + field.presence()))
                            .build();
        }
        if (value == null) {
            return out.setAbsent(Absent.ABSENT_NULL).build();
        }
        kind(value.getClass()).write(out, value);
        return out.build();
    }

    private static Kind<?> kind(Class<?> type) {
        return KINDS.stream()
                .filter(kind -> kind.type == Components.boxed(type))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("A fake table cannot hold a " + type.getName() + "."));
    }
}
