package dev.tailrace.sandbox.types;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.api.SqlType;
import dev.tailrace.sandbox.api.SqlType.Kind;
import dev.tailrace.sandbox.types.Types.Family;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Conversions to the numeric types, which round as SQL Server does and refuse what does not fit. */
public final class Numbers {
    private static final Pattern INTEGER = Pattern.compile("[-+]?\\d+");
    private static final Pattern DECIMAL = Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)");
    private static final Pattern FLOAT = Pattern.compile(DECIMAL.pattern() + "([eE][-+]?\\d{1,4})?");

    private Numbers() {}

    static Function<Object, Object> between(SqlType from, SqlType to) {
        if (Types.text(from)) {
            return value -> fit(parse((String) value, from, to), to);
        }
        if (Types.binary(from) && Types.family(to) == Family.INTEGER) {
            return value -> fit(Binaries.toInteger((byte[]) value, TypeFacts.maxLength(to)), to);
        }
        if (!Types.number(from)) {
            boolean real = Types.binary(from) || Types.is(from, Kind.DATETIME, Kind.SMALLDATETIME);
            throw real ? Casts.unsupported(from, to) : Casts.refused(from, to);
        }
        if (from.kind() == Kind.BIT) {
            return value -> fit((Boolean) value ? 1L : 0L, to);
        }
        if (Types.is(from, Kind.MONEY, Kind.SMALLMONEY)
                && Types.family(to) == Family.INTEGER
                && to.kind() != Kind.BIT) {
            return value -> fit(((BigDecimal) value).setScale(0, RoundingMode.HALF_UP), to);
        }
        return value -> fit((Number) value, to);
    }

    private static Number parse(String value, SqlType from, SqlType to) {
        String text = value.strip();
        if (to.kind() == Kind.BIT && (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"))) {
            return text.equalsIgnoreCase("true") ? 1L : 0L;
        }
        if (text.isEmpty() && !Types.is(to, Kind.DECIMAL, Kind.NUMERIC)) {
            return 0L;
        }
        Family family = Types.family(to);
        if (!(family == Family.INTEGER ? INTEGER : family == Family.EXACT ? DECIMAL : FLOAT)
                .matcher(text)
                .matches()) {
            throw new SqlError(
                    family == Family.INTEGER && to.kind() != Kind.BIGINT ? 245 : 8114,
                    "Conversion failed when converting the %s value '%.100s' to data type %s."
                            .formatted(Types.name(from.kind()), value, Types.name(to.kind())));
        }
        return new BigDecimal(text);
    }

    public static Object fit(Number value, SqlType to) {
        return switch (to.kind()) {
            case BIT -> value.doubleValue() != 0;
            case TINYINT -> integer(value, 0, 255, to);
            case SMALLINT -> integer(value, Short.MIN_VALUE, Short.MAX_VALUE, to);
            case INT -> integer(value, Integer.MIN_VALUE, Integer.MAX_VALUE, to);
            case BIGINT -> integer(value, Long.MIN_VALUE, Long.MAX_VALUE, to);
            case REAL -> require(Float.isFinite(value.floatValue()), value.floatValue(), to);
            case FLOAT -> require(Double.isFinite(value.doubleValue()), value.doubleValue(), to);
            case MONEY, SMALLMONEY -> {
                BigDecimal money = exact(value).setScale(4, RoundingMode.HALF_UP);
                yield require(money.unscaledValue().bitLength() < 8 * TypeFacts.maxLength(to), money, to);
            }
            default -> {
                BigDecimal decimal = exact(value).setScale(to.scale(), RoundingMode.HALF_UP);
                yield require(decimal.precision() <= to.precision(), decimal, to);
            }
        };
    }

    public static BigDecimal exact(Number value) {
        if (value instanceof BigDecimal decimal) {
            return decimal;
        }
        return value instanceof Long whole ? BigDecimal.valueOf(whole) : new BigDecimal(value.doubleValue());
    }

    private static Object integer(Number value, long least, long most, SqlType to) {
        if (value instanceof Long whole) {
            return require(whole >= least && whole <= most, whole, to);
        }
        var whole = exact(value).toBigInteger();
        require(whole.bitLength() < Long.SIZE, whole, to);
        return integer(whole.longValue(), least, most, to);
    }

    private static Object require(boolean fits, Object value, SqlType to) {
        if (!fits) {
            throw Errors.overflow(to);
        }
        return value;
    }
}
