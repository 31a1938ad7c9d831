package dev.tailrace.sandbox.types;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.api.SqlType;
import dev.tailrace.sandbox.api.SqlType.Kind;
import dev.tailrace.sandbox.api.TypedValue;
import dev.tailrace.sandbox.types.Types.Family;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** SQL Server's conversions. Each is chosen once for a pair of types, and then applied to values that are not null. */
public final class Casts {
    public static final int NO_STYLE = -1;

    private static final Pattern GUID = Pattern.compile("\\{?(\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}).*");

    private Casts() {}

    public static @Nullable Object cast(TypedValue value, SqlType to) {
        Object plain = normalize(value.value());
        return plain == null ? null : between(value.type(), to, NO_STYLE).apply(plain);
    }

    /** Inside the engine, every integer is a {@code Long}. */
    public static @Nullable Object normalize(@Nullable Object value) {
        if (value instanceof TypedValue variant) {
            return variant.value() == null ? null : new TypedValue(variant.type(), normalize(variant.value()));
        }
        boolean narrow = value instanceof Integer || value instanceof Short || value instanceof Byte;
        return narrow && value instanceof Number number ? (Object) number.longValue() : value;
    }

    /** Refuses the conversions that must be asked for. */
    public static void requireImplicit(SqlType from, SqlType to) {
        boolean explicit = (Types.text(from) && Types.is(to, Kind.BINARY, Kind.VARBINARY))
                || (Types.is(from, Kind.SQL_VARIANT, Kind.XML) && from.kind() != to.kind());
        if (explicit) {
            throw new SqlError(
                    257,
                    "Implicit conversion from data type %s to %s is not allowed. Use the CONVERT function to run this query."
                            .formatted(Types.name(from.kind()), Types.name(to.kind())));
        }
    }

    public static Function<Object, Object> between(SqlType from, SqlType to, int style) {
        if (from.kind() == Kind.SQL_VARIANT && to.kind() != Kind.SQL_VARIANT) {
            return value -> {
                TypedValue variant = (TypedValue) value;
                return between(variant.type(), to, style).apply(Objects.requireNonNull(variant.value()));
            };
        }
        if (!allowed(from, to)) {
            throw refused(from, to);
        }
        return switch (Types.family(to)) {
            case INTEGER, EXACT, APPROXIMATE -> Numbers.between(from, to);
            case TEMPORAL -> toTemporal(from, to);
            case TEXT -> toText(from, to, style).andThen(fitText(from, to));
            case BINARY -> toBinary(from, to, style).andThen(fitBinary(to));
            case GUID -> Casts::toGuid;
            case VARIANT -> from.kind() == Kind.SQL_VARIANT ? value -> value : value -> new TypedValue(from, value);
        };
    }

    private static boolean allowed(SqlType from, SqlType to) {
        if (from.kind() == to.kind()) {
            return true;
        }
        if (Types.is(from, Kind.TEXT, Kind.NTEXT) || Types.is(to, Kind.TEXT, Kind.NTEXT)) {
            return Types.text(from) && Types.text(to) && from.kind() != Kind.XML;
        }
        if (from.kind() == Kind.IMAGE) {
            return Types.binary(to);
        }
        return switch (Types.family(to)) {
            case GUID -> Types.text(from) || Types.binary(from);
            case VARIANT -> !Types.large(from) && from.kind() != Kind.TIMESTAMP;
            case TEMPORAL ->
                !(from.kind() == Kind.DATE && to.kind() == Kind.TIME)
                        && !(from.kind() == Kind.TIME && to.kind() == Kind.DATE);
            default -> true;
        };
    }

    static SqlError refused(SqlType from, SqlType to) {
        return new SqlError(
                529,
                "Explicit conversion from data type %s to %s is not allowed."
                        .formatted(Types.name(from.kind()), Types.name(to.kind())));
    }

    static SqlError unsupported(SqlType from, SqlType to) {
        return Errors.unsupported("Converting " + Types.name(from.kind()) + " to " + Types.name(to.kind()));
    }

    private static Function<Object, Object> toTemporal(SqlType from, SqlType to) {
        if (Types.text(from)) {
            return value -> Temporals.narrow(Temporals.parse((String) value, to), to);
        }
        if (Types.family(from) == Family.TEMPORAL) {
            return value -> Temporals.narrow(Temporals.widen(from, value), to);
        }
        if (Types.number(from) && Types.is(to, Kind.DATETIME, Kind.SMALLDATETIME)) {
            return Numbers.between(from, Types.FLOAT).andThen(d -> Temporals.narrow(Temporals.ofDays((Double) d), to));
        }
        throw Types.binary(from) ? unsupported(from, to) : refused(from, to);
    }

    private static Function<Object, String> toText(SqlType from, SqlType to, int style) {
        return switch (Types.family(from)) {
            case TEXT -> value -> (String) value;
            case INTEGER -> value -> value instanceof Boolean bit ? (bit ? "1" : "0") : value.toString();
            case EXACT -> {
                boolean cents = Types.is(from, Kind.MONEY, Kind.SMALLMONEY) && style != 2 && style != 126;
                int scale = cents ? 2 : TypeFacts.scale(from);
                String format = cents && style == 1 ? "%,.2f" : "%." + scale + "f";
                yield value -> String.format(Locale.ROOT, format, value);
            }
            case APPROXIMATE -> value -> floatText(((Number) value).doubleValue(), style);
            case TEMPORAL -> {
                DateTimeFormatter formatter = Temporals.formatter(from, style);
                SqlType exact = Types.DATETIME2;
                yield value -> {
                    String text = formatter.format(Temporals.widen(exact, value));
                    return style == 126 ? text.replaceFirst("\\.0+(?!\\d)", "") : text;
                };
            }
            case BINARY -> {
                if (Types.is(from, Kind.HIERARCHYID, Kind.GEOGRAPHY, Kind.GEOMETRY)) {
                    throw unsupported(from, to);
                }
                yield style > 0
                        ? value -> Binaries.toHex((byte[]) value, style)
                        : Types.unicode(to)
                                ? value -> Binaries.toUnicode((byte[]) value)
                                : value -> Collation.of(to).decode((byte[]) value);
            }
            case GUID, VARIANT -> value -> value.toString().toUpperCase(Locale.ROOT);
        };
    }

    private static String floatText(double value, int style) {
        int digits = style == 1 ? 8 : style == 2 || style == 126 ? 16 : style == 3 ? 17 : 6;
        BigDecimal rounded = new BigDecimal(value).round(new MathContext(digits, RoundingMode.HALF_UP));
        int exponent = rounded.precision() - rounded.scale() - 1;
        if (digits == 6 && exponent >= -4 && exponent < 6) {
            return rounded.stripTrailingZeros().toPlainString();
        }
        BigDecimal mantissa = rounded.scaleByPowerOfTen(-exponent);
        mantissa = digits == 6 ? mantissa.stripTrailingZeros() : mantissa.setScale(digits - 1, RoundingMode.HALF_UP);
        return mantissa.toPlainString() + String.format(Locale.ROOT, "e%+04d", exponent);
    }

    private static Function<String, Object> fitText(SqlType from, SqlType to) {
        int limit = Types.large(to) ? Integer.MAX_VALUE : to.length();
        boolean pad = Types.fixed(to);
        boolean whole = Types.number(from) || from.kind() == Kind.UNIQUEIDENTIFIER;
        boolean unicode = Types.unicode(to);
        Collation collation = Collation.of(to);
        return text -> {
            if (whole && text.length() > limit) {
                if (unicode || !Types.is(from, Kind.TINYINT, Kind.SMALLINT, Kind.INT)) {
                    throw Errors.overflow(to);
                }
                return pad ? "*" + " ".repeat(limit - 1) : "*";
            }
            String kept = unicode
                    ? (text.length() > limit ? text.substring(0, limit) : text)
                    : collation.truncate(collation.narrow(text), limit);
            return pad ? kept + " ".repeat(limit - (unicode ? kept.length() : collation.byteLength(kept))) : kept;
        };
    }

    private static Function<Object, byte[]> toBinary(SqlType from, SqlType to, int style) {
        if (Types.binary(from)) {
            return value -> (byte[]) value;
        }
        if (Types.is(to, Kind.HIERARCHYID, Kind.GEOGRAPHY, Kind.GEOMETRY) || from.kind() == Kind.XML) {
            throw unsupported(from, to);
        }
        return switch (Types.family(from)) {
            case TEXT ->
                style > 0
                        ? value -> Binaries.ofHex((String) value, style)
                        : Types.unicode(from)
                                ? value -> Binaries.ofUnicode((String) value)
                                : value -> Collation.of(from).encode((String) value);
            case INTEGER -> {
                int width = TypeFacts.maxLength(from);
                int length = Types.fixed(to) || (to.length() > 0 && to.length() < width) ? to.length() : width;
                yield Numbers.between(from, Types.BIGINT).andThen(n -> Binaries.ofInteger((Long) n, width, length));
            }
            case GUID -> value -> Binaries.ofGuid((UUID) value);
            default ->
                value -> {
                    throw unsupported(from, to);
                };
        };
    }

    private static Function<byte[], Object> fitBinary(SqlType to) {
        boolean stamp = to.kind() == Kind.TIMESTAMP;
        int limit = stamp ? 8 : to.length() > 0 ? to.length() : Integer.MAX_VALUE;
        boolean pad = stamp || Types.fixed(to);
        return bytes -> bytes.length > limit || (pad && bytes.length < limit) ? Arrays.copyOf(bytes, limit) : bytes;
    }

    private static Object toGuid(Object value) {
        if (value instanceof String text) {
            var matcher = GUID.matcher(text);
            if (!matcher.matches()) {
                throw new SqlError(
                        8169, "Conversion failed when converting from a character string to uniqueidentifier.");
            }
            return UUID.fromString(matcher.group(1));
        }
        return value instanceof byte[] bytes ? Binaries.toGuid(Arrays.copyOf(bytes, 16)) : value;
    }
}
