package dev.tailrace.sandbox.query;

import static dev.tailrace.sandbox.query.Functions.define;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.api.SqlType;
import dev.tailrace.sandbox.api.SqlType.Kind;
import dev.tailrace.sandbox.types.Numbers;
import dev.tailrace.sandbox.types.Temporals;
import dev.tailrace.sandbox.types.TypeFacts;
import dev.tailrace.sandbox.types.Types;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.BiFunction;

/** The built-in functions on dates and times. A date part arrives as text. */
final class DateFunctions {
    private DateFunctions() {}

    static void defineAll() {
        define("dateadd", 3, 3, a -> {
            SqlType type = Types.family(a.get(2).type()) == Types.Family.TEMPORAL
                    ? a.get(2).type()
                    : Types.DATETIME;
            return Value.strict(
                    type,
                    List.of(a.get(0), a.get(1).cast(Types.INT), moment(a.get(2).cast(type))),
                    v -> Temporals.narrow(((OffsetDateTime) v[2]).plus((Long) v[1], unit(v[0])), type));
        });
        define("datediff", 3, 3, a -> difference(a, Types.INT));
        define("datediff_big", 3, 3, a -> difference(a, Types.BIGINT));
        define(
                "datepart",
                2,
                2,
                a -> Value.strict(
                        Types.INT, List.of(a.get(0), moment(a.get(1))), v -> part(v[0], (OffsetDateTime) v[1])));
        for (String part : List.of("year", "month", "day")) {
            define(part, 1, 1, a -> moment(a.get(0)).map(Types.INT, value -> part(part, (OffsetDateTime) value)));
        }
        define("todatetimeoffset", 2, 2, a -> withOffset(a, OffsetDateTime::withOffsetSameLocal));
        define("switchoffset", 2, 2, a -> withOffset(a, OffsetDateTime::withOffsetSameInstant));
    }

    private static Value moment(Value value) {
        return (Types.number(value.type()) ? value.cast(Types.DATETIME) : value).cast(Types.DATETIMEOFFSET);
    }

    private static Value withOffset(
            List<Value> arguments, BiFunction<OffsetDateTime, ZoneOffset, OffsetDateTime> move) {
        SqlType from = arguments.get(0).type();
        SqlType type = Types.scaled(Kind.DATETIMEOFFSET, Types.text(from) ? 7 : TypeFacts.scale(from));
        return Value.strict(
                type,
                List.of(arguments.get(0).cast(type), arguments.get(1)),
                v -> move.apply(
                        (OffsetDateTime) v[0],
                        v[1] instanceof Long minutes
                                ? ZoneOffset.ofTotalSeconds(60 * minutes.intValue())
                                : ZoneOffset.of(v[1].toString())));
    }

    /** Counts the boundaries crossed, not the time passed. */
    private static Value difference(List<Value> arguments, SqlType type) {
        return Value.strict(type, List.of(arguments.get(0), moment(arguments.get(1)), moment(arguments.get(2))), v -> {
            ChronoUnit unit = unit(v[0]);
            long count = unit.between(floor((OffsetDateTime) v[1], unit), floor((OffsetDateTime) v[2], unit));
            if (type.equals(Types.INT) && count != (int) count) {
                throw new SqlError(535, "The datediff function resulted in an overflow.");
            }
            return Numbers.fit(count, type);
        });
    }

    private static LocalDateTime floor(OffsetDateTime value, ChronoUnit unit) {
        LocalDateTime utc = value.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime();
        LocalDateTime day = utc.truncatedTo(ChronoUnit.DAYS);
        return switch (unit) {
            case YEARS -> day.withDayOfYear(1);
            case MONTHS -> day.withDayOfMonth(1);
            case WEEKS -> day.minusDays(day.getDayOfWeek().getValue() % 7);
            default -> utc.truncatedTo(unit);
        };
    }

    private static Object part(Object name, OffsetDateTime value) {
        if (name.equals("tzoffset") || name.equals("tz")) {
            return value.getOffset().getTotalSeconds() / 60L;
        }
        return value.getLong(
                switch (unit(name)) {
                    case YEARS -> ChronoField.YEAR;
                    case MONTHS -> ChronoField.MONTH_OF_YEAR;
                    case DAYS -> ChronoField.DAY_OF_MONTH;
                    case HOURS -> ChronoField.HOUR_OF_DAY;
                    case MINUTES -> ChronoField.MINUTE_OF_HOUR;
                    case SECONDS -> ChronoField.SECOND_OF_MINUTE;
                    case MILLIS -> ChronoField.MILLI_OF_SECOND;
                    case MICROS -> ChronoField.MICRO_OF_SECOND;
                    case NANOS -> ChronoField.NANO_OF_SECOND;
                    default -> throw unknown(name);
                });
    }

    private static ChronoUnit unit(Object name) {
        return switch ((String) name) {
            case "year", "yy", "yyyy" -> ChronoUnit.YEARS;
            case "month", "mm", "m" -> ChronoUnit.MONTHS;
            case "week", "wk", "ww" -> ChronoUnit.WEEKS;
            case "day", "dd", "d" -> ChronoUnit.DAYS;
            case "hour", "hh" -> ChronoUnit.HOURS;
            case "minute", "mi", "n" -> ChronoUnit.MINUTES;
            case "second", "ss", "s" -> ChronoUnit.SECONDS;
            case "millisecond", "ms" -> ChronoUnit.MILLIS;
            case "microsecond", "mcs" -> ChronoUnit.MICROS;
            case "nanosecond", "ns" -> ChronoUnit.NANOS;
            default -> throw unknown(name);
        };
    }

    private static SqlError unknown(Object name) {
        return new SqlError(155, 15, "'" + name + "' is not a recognized datepart option.");
    }
}
