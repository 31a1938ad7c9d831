package dev.tailrace.sandbox.tds;

import dev.tailrace.sandbox.api.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.UUID;

/** The bytes of numbers, times and GUIDs, without their length. */
final class Scalars {
    private static final long YEAR_1 = LocalDate.of(1, 1, 1).toEpochDay();
    private static final long YEAR_1900 = LocalDate.of(1900, 1, 1).toEpochDay();
    private static final long TICKS_PER_DAY = 300 * 86_400;
    private static final int MONEY_SCALE = 4;
    private static final int[] NANOS_PER_UNIT = {
        1_000_000_000, 100_000_000, 10_000_000, 1_000_000, 100_000, 10_000, 1_000, 100
    };

    private Scalars() {}

    static void write(PacketWriter out, SqlType type, int width, Object value) {
        switch (type.kind()) {
            case BIT -> out.u8((Boolean) value ? 1 : 0);
            case TINYINT, SMALLINT, INT, BIGINT -> out.number(((Number) value).longValue(), width);
            case REAL -> out.u32(Float.floatToIntBits(((Number) value).floatValue()));
            case FLOAT -> out.number(Double.doubleToLongBits(((Number) value).doubleValue()), width);
            case DECIMAL, NUMERIC -> writeDecimal(out, (BigDecimal) value, type.scale(), width);
            case SMALLMONEY -> out.u32(units((BigDecimal) value, MONEY_SCALE).longValue());
            case MONEY -> {
                long units = units((BigDecimal) value, MONEY_SCALE).longValue();
                out.u32(units >> 32).u32(units);
            }
            case DATE -> out.number(((LocalDate) value).toEpochDay() - YEAR_1, width);
            case TIME -> out.number(((LocalTime) value).toNanoOfDay() / NANOS_PER_UNIT[type.scale()], width);
            case DATETIME2 -> writeDateTime2(out, (LocalDateTime) value, type.scale(), width);
            case DATETIMEOFFSET -> {
                var time = (OffsetDateTime) value;
                int offset = time.getOffset().getTotalSeconds();
                writeDateTime2(out, time.toLocalDateTime().minusSeconds(offset), type.scale(), width - 2);
                out.u16(offset / 60);
            }
            case SMALLDATETIME -> {
                var time = (LocalDateTime) value;
                out.number(time.toLocalDate().toEpochDay() - YEAR_1900, 2)
                        .u16(time.toLocalTime().toSecondOfDay() / 60);
            }
            case DATETIME -> {
                var time = (LocalDateTime) value;
                long ticks = (time.toLocalTime().toNanoOfDay() * 3 + 5_000_000) / 10_000_000;
                out.u32(time.toLocalDate().toEpochDay() - YEAR_1900 + ticks / TICKS_PER_DAY)
                        .u32(ticks % TICKS_PER_DAY);
            }
            case UNIQUEIDENTIFIER -> {
                var id = (UUID) value;
                long high = id.getMostSignificantBits();
                out.u32(high >> 32).number(high >> 16, 2).number(high, 2);
                out.number(Long.reverseBytes(id.getLeastSignificantBits()), 8);
            }
            default -> throw new IllegalArgumentException("Not a scalar: " + type);
        }
    }

    static Object read(Message in, SqlType type, int width) {
        return switch (type.kind()) {
            case BIT -> in.u8() != 0;
            case TINYINT, SMALLINT -> (short) in.number(width);
            case INT -> in.body().getInt();
            case BIGINT -> in.body().getLong();
            case REAL -> in.body().getFloat();
            case FLOAT -> in.body().getDouble();
            case DECIMAL, NUMERIC -> readDecimal(in, type.scale(), width);
            case SMALLMONEY -> BigDecimal.valueOf(in.body().getInt(), MONEY_SCALE);
            case MONEY -> BigDecimal.valueOf(in.number(4) << 32 | in.number(4), MONEY_SCALE);
            case DATE -> LocalDate.ofEpochDay(YEAR_1 + in.number(width));
            case TIME -> LocalTime.ofNanoOfDay(in.number(width) * NANOS_PER_UNIT[type.scale()]);
            case DATETIME2 -> readDateTime2(in, type.scale(), width);
            case DATETIMEOFFSET ->
                readDateTime2(in, type.scale(), width - 2)
                        .atOffset(ZoneOffset.UTC)
                        .withOffsetSameInstant(
                                ZoneOffset.ofTotalSeconds(60 * in.body().getShort()));
            case SMALLDATETIME ->
                LocalDate.ofEpochDay(YEAR_1900 + in.u16()).atStartOfDay().plusMinutes(in.u16());
            case DATETIME ->
                LocalDate.ofEpochDay(YEAR_1900 + in.body().getInt())
                        .atStartOfDay()
                        .plusNanos((in.number(4) * 10 + 1) / 3 * 1_000_000);
            case UNIQUEIDENTIFIER ->
                new UUID(in.number(4) << 32 | in.number(2) << 16 | in.number(2), Long.reverseBytes(in.number(8)));
            default -> throw new IllegalArgumentException("Not a scalar: " + type);
        };
    }

    private static BigDecimal units(BigDecimal value, int scale) {
        return value.setScale(scale, RoundingMode.HALF_UP).scaleByPowerOfTen(scale);
    }

    private static void writeDecimal(PacketWriter out, BigDecimal value, int scale, int width) {
        BigDecimal units = units(value, scale);
        long low = units.signum() < 0 ? -units.longValue() : units.longValue();
        out.u8(units.signum() < 0 ? 0 : 1).number(low, Math.min(width - 1, Long.BYTES));
        long high = units.precision() <= 18
                ? 0
                : units.toBigInteger().abs().shiftRight(Long.SIZE).longValue();
        out.number(high, width - 1 - Long.BYTES);
    }

    private static BigDecimal readDecimal(Message in, int scale, int width) {
        int sign = in.u8() == 0 ? -1 : 1;
        byte[] magnitude = new byte[width - 1];
        for (int i = magnitude.length - 1; i >= 0; i--) {
            magnitude[i] = in.body().get();
        }
        return new BigDecimal(new BigInteger(sign, magnitude), scale);
    }

    private static void writeDateTime2(PacketWriter out, LocalDateTime time, int scale, int width) {
        out.number(time.toLocalTime().toNanoOfDay() / NANOS_PER_UNIT[scale], width - 3);
        out.number(time.toLocalDate().toEpochDay() - YEAR_1, 3);
    }

    private static LocalDateTime readDateTime2(Message in, int scale, int width) {
        long nanos = in.number(width - 3) * NANOS_PER_UNIT[scale];
        return LocalDate.ofEpochDay(YEAR_1 + in.number(3)).atStartOfDay().plusNanos(nanos);
    }
}
