package dev.tailrace.sandbox.types;

import static java.time.temporal.ChronoField.NANO_OF_SECOND;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.api.SqlType;
import dev.tailrace.sandbox.api.SqlType.Kind;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Dates and times. Every conversion goes through an {@code OffsetDateTime}, at UTC for the zoneless types. */
public final class Temporals {
    private static final LocalDate DAY_ZERO = LocalDate.of(1900, 1, 1);
    private static final Pattern LITERAL = Pattern.compile(
            "(?:(\\d{4})(?:[-/.](\\d\\d?)[-/.](\\d\\d?)|(\\d\\d)(\\d\\d))|(\\d\\d?)/(\\d\\d?)/(\\d{4}))?[T ]*"
                    + "(?:(\\d\\d?):(\\d\\d?)(?::(\\d\\d?)(?:\\.(\\d{0,9}))?)? *([AP]M)?)? *(Z|[-+]\\d\\d:\\d\\d)?",
            Pattern.CASE_INSENSITIVE);

    private Temporals() {}

    /** A {@code datetime} is held in whole milliseconds, and here gets back its exact 1/300 s tick. */
    public static OffsetDateTime widen(SqlType type, Object value) {
        if (value instanceof LocalDateTime moment) {
            long nanos = type.kind() == Kind.DATETIME
                    ? ticks(moment.get(NANO_OF_SECOND)) * 10_000_000 / 3
                    : moment.get(NANO_OF_SECOND);
            return moment.withNano(0).plusNanos(nanos).atOffset(ZoneOffset.UTC);
        }
        if (value instanceof LocalDate date) {
            return date.atStartOfDay().atOffset(ZoneOffset.UTC);
        }
        return value instanceof LocalTime time
                ? DAY_ZERO.atTime(time).atOffset(ZoneOffset.UTC)
                : (OffsetDateTime) value;
    }

    static OffsetDateTime ofDays(double days) {
        long whole = (long) Math.floor(days);
        return widen(Types.DATETIME2, DAY_ZERO.plusDays(whole)).plusNanos(Math.round((days - whole) * 864e11));
    }

    /** Rounds to what the type can hold. */
    public static Object narrow(OffsetDateTime value, SqlType type) {
        LocalDateTime local = value.toLocalDateTime();
        return switch (type.kind()) {
            case DATE -> within(local, 1, type).toLocalDate();
            case DATETIME -> within(toDatetime(local), 1753, type);
            case SMALLDATETIME -> {
                LocalDateTime minute = toDatetime(local).plusSeconds(30).truncatedTo(ChronoUnit.MINUTES);
                if (minute.toLocalDate().isAfter(DAY_ZERO.plusDays(0xFFFF))) {
                    throw outOfRange(type);
                }
                yield within(minute, 1900, type);
            }
            case TIME ->
                round(LocalDate.of(9999, 12, 31).atTime(local.toLocalTime()), type)
                        .toLocalTime();
            case DATETIME2 -> round(local, type);
            default -> round(local, type).atOffset(value.getOffset());
        };
    }

    /** Rounds to 1/300 s, shown as .000, .003 or .007. */
    public static LocalDateTime toDatetime(LocalDateTime value) {
        return value.withNano(0).plusNanos((ticks(value.get(NANO_OF_SECOND)) * 10 + 1) / 3 * 1_000_000);
    }

    private static long ticks(long nanos) {
        return (nanos * 3 + 5_000_000) / 10_000_000;
    }

    /** The very last instant is cut, where rounding would overflow. */
    private static LocalDateTime round(LocalDateTime value, SqlType type) {
        long unit = (long) Math.pow(10, 9 - type.scale());
        LocalDateTime cut = within(value, 1, type).minusNanos(value.get(NANO_OF_SECOND) % unit);
        LocalDateTime rounded = value.get(NANO_OF_SECOND) % unit * 2 >= unit ? cut.plusNanos(unit) : cut;
        return rounded.getYear() > 9999 ? cut : rounded;
    }

    private static LocalDateTime within(LocalDateTime value, int firstYear, SqlType type) {
        if (value.getYear() < firstYear || value.getYear() > 9999) {
            throw outOfRange(type);
        }
        return value;
    }

    private static SqlError outOfRange(SqlType type) {
        return new SqlError(
                242,
                "The conversion to a " + Types.name(type.kind()) + " data type resulted in an out-of-range value.");
    }

    static OffsetDateTime parse(String text, SqlType type) {
        Matcher m = LITERAL.matcher(text.strip());
        if (!m.matches()) {
            throw unreadable();
        }
        String fraction = m.group(12) == null ? "" : m.group(12);
        String zone = m.group(14) == null ? "Z" : m.group(14).toUpperCase(Locale.ROOT);
        if (Types.is(type, Kind.DATETIME, Kind.SMALLDATETIME) && (fraction.length() > 3 || !zone.equals("Z"))) {
            throw unreadable();
        }
        int hour = number(m, 0, 9);
        if (m.group(13) != null && hour <= 12) {
            hour = hour % 12 + (m.group(13).equalsIgnoreCase("PM") ? 12 : 0);
        }
        try {
            return LocalDate.of(number(m, 1900, 1, 8), number(m, 1, 2, 4, 6), number(m, 1, 3, 5, 7))
                    .atTime(hour, number(m, 0, 10), number(m, 0, 11))
                    .withNano(Integer.parseInt((fraction + "000000000").substring(0, 9)))
                    .atOffset(ZoneOffset.of(zone));
        } catch (DateTimeException e) {
            throw unreadable();
        }
    }

    private static int number(Matcher matcher, int fallback, int... groups) {
        for (int group : groups) {
            if (matcher.group(group) != null) {
                return Integer.parseInt(matcher.group(group));
            }
        }
        return fallback;
    }

    private static SqlError unreadable() {
        return new SqlError(241, "Conversion failed when converting date and/or time from character string.");
    }

    /** The formatter for a CONVERT style, or for -1, the type's own. */
    static DateTimeFormatter formatter(SqlType type, int style) {
        boolean old = Types.is(type, Kind.DATETIME, Kind.SMALLDATETIME);
        int digits = old ? 3 : type.scale();
        String time = "HH:mm:ss" + (digits == 0 ? "" : "." + "S".repeat(digits));
        String pattern = switch (style < 0 ? (old ? 0 : 121) : style) {
            case 0, 100 -> pattern(type, "MMM ppd uuuu", " ", "pph:mma", " xxx");
            case 20, 120 -> pattern(type, "uuuu-MM-dd", " ", "HH:mm:ss", " xxx");
            case 21, 25, 121 -> pattern(type, "uuuu-MM-dd", " ", time, " xxx");
            case 126 -> pattern(type, "uuuu-MM-dd", "'T'", time, "xxx");
            case 23 -> "uuuu-MM-dd";
            case 112 -> "uuuuMMdd";
            case 8, 108 -> "HH:mm:ss";
            default -> null;
        };
        return formatter(pattern, style);
    }

    private static DateTimeFormatter formatter(@Nullable String pattern, int style) {
        if (pattern == null) {
            throw Errors.unsupported("CONVERT style " + style);
        }
        return DateTimeFormatter.ofPattern(pattern, Locale.US);
    }

    private static String pattern(SqlType type, String date, String between, String time, String offset) {
        return switch (type.kind()) {
            case DATE -> date;
            case TIME -> time;
            case DATETIMEOFFSET -> date + between + time + offset;
            default -> date + between + time;
        };
    }
}
