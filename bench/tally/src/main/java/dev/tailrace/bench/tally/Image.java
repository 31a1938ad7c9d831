package dev.tailrace.bench.tally;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.UUID;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The part that a row plays in a change. It goes into the checksum, so a wrong operation shows. */
public enum Image {
    INSERTED,
    BEFORE_UPDATE,
    AFTER_UPDATE,
    DELETED,
    READ;

    /** Hashes a row. Readers give integers different classes, and a time may come as microseconds; those hash alike. */
    public long hash(int columns, IntFunction<@Nullable Object> values) {
        long hash = name().hashCode();
        for (int column = 0; column < columns; column++) {
            hash = mix(hash + bits(values.apply(column)));
        }
        return hash;
    }

    private static long bits(@Nullable Object value) {
        return switch (value) {
            case null -> Long.MIN_VALUE;
            case Long _, Integer _, Short _ -> ((Number) value).longValue();
            case String _, Boolean _ -> value.hashCode();
            case Double number -> Double.doubleToLongBits(number);
            case BigDecimal number -> mix(number.unscaledValue().longValueExact()) + number.scale();
            case LocalDateTime time ->
                time.toEpochSecond(ZoneOffset.UTC) * 1_000_000 + time.get(ChronoField.MICRO_OF_SECOND);
            case UUID id -> mix(id.getMostSignificantBits()) + id.getLeastSignificantBits();
            default ->
                throw new IllegalArgumentException(
                        "No checksum for a " + value.getClass().getName());
        };
    }

    private static long mix(long bits) {
        long spread = (bits + 1) * 0x9E3779B97F4A7C15L;
        return spread ^ (spread >>> 29);
    }
}
