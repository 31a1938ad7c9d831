package dev.tailrace.client;

import java.time.Clock;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads times as people type them: ISO 8601 with {@code T} or a space, a bare date, {@code now}, {@code today}, {@code
 * yesterday}, or an age such as {@code 2h ago} or {@code 1 day 30 min ago}. A time without an offset is in the clock's
 * zone, and is refused if that zone's clocks skip it or show it twice.
 */
public final class Times {
    static final String EXAMPLES = "2027-01-02T15:04:05Z, '2027-01-02 15:04', 2027-01-02, '2h ago'";

    private static final Pattern CALENDAR = Pattern.compile("(?<year>\\d{4})[-/](?<month>\\d\\d?)[-/](?<day>\\d\\d?)"
            + "(?:(?:t|\\s+)(?<hour>\\d\\d?)(?<rest>:\\d\\d(?::\\d\\d(?:[.,]\\d{1,9})?)?))?"
            + "\\s*(?<offset>z|utc|[+-]\\d\\d(?::?\\d\\d)?)?");
    private static final Pattern YEAR_LAST = Pattern.compile("\\d\\d?[-/.]\\d\\d?[-/.]\\d{2,4}(\\s.*)?");
    private static final Pattern AMOUNT =
            Pattern.compile("(\\d{1,9})\\s*(sec(?:ond)?s?|min(?:ute)?s?|h(?:ou)?rs?|days?|weeks?|[smhdw])\\s*");
    private static final Pattern AGE = Pattern.compile("(?:" + AMOUNT.pattern() + "){1,5}ago");

    private Times() {}

    /**
     * Returns the instant that the text names.
     *
     * @throws IllegalArgumentException if it names none, or two
     */
    public static Instant parse(String text, Clock clock) {
        return tryParse(text, clock)
                .orElseThrow(() ->
                        new IllegalArgumentException("'%s' is not a time. Examples: %s.".formatted(text, EXAMPLES)));
    }

    /** Is empty when the text does not look like a time, and throws when it does but names no single instant. */
    static Optional<Instant> tryParse(String text, Clock clock) {
        String typed = text.strip().toLowerCase(Locale.ROOT);
        Matcher calendar = CALENDAR.matcher(typed);
        try {
            if (calendar.matches()) {
                return Optional.of(onCalendar(calendar, clock.getZone()));
            }
            if (AGE.matcher(typed).matches()) {
                return Optional.of(clock.instant().minus(age(typed)));
            }
            if (YEAR_LAST.matcher(typed).matches()) {
                throw new DateTimeException("the order of its day and month is ambiguous. Write year-month-day");
            }
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(
                    "'%s' is not a usable time: %s.".formatted(text.strip(), e.getMessage()), e);
        }
        return switch (typed) {
            case "now" -> Optional.of(clock.instant());
            case "today" -> Optional.of(midnight(LocalDate.now(clock), clock.getZone()));
            case "yesterday" -> Optional.of(midnight(LocalDate.now(clock).minusDays(1), clock.getZone()));
            default -> Optional.empty();
        };
    }

    private static Instant onCalendar(Matcher parts, ZoneId home) {
        LocalDate date = LocalDate.of(number(parts, "year"), number(parts, "month"), number(parts, "day"));
        String offset = parts.group("offset");
        ZoneId zone = offset == null ? home : ZoneId.of(offset.toUpperCase(Locale.ROOT));
        if (parts.group("hour") == null) {
            return midnight(date, zone);
        }
        LocalDateTime local = date.atTime(
                LocalTime.parse("00" + parts.group("rest").replace(',', '.')).withHour(number(parts, "hour")));
        List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
        if (offsets.isEmpty()) {
            throw new DateTimeException("the clocks of " + zone + " skip it. Add an offset");
        }
        if (offsets.size() > 1) {
            throw new DateTimeException("it is ambiguous, as the clocks of %s show it twice. Add the offset %s or %s"
                    .formatted(zone, offsets.get(0), offsets.get(1)));
        }
        return local.toInstant(offsets.get(0));
    }

    /**
     * Returns a length of time such as {@code 90s}, {@code 3 days} or {@code 1h 30m}.
     *
     * @throws IllegalArgumentException if the text is not one
     */
    public static Duration duration(String text) {
        String plain = text.strip().toLowerCase(Locale.ROOT);
        if (!plain.equals("0") && !AGE.matcher(plain + "ago").matches()) {
            throw new IllegalArgumentException("'" + text
                    + "' is not a length of time. Give whole numbers with units, such as 5s, 90m, 12h or 3d.");
        }
        return age(plain);
    }

    private static Duration age(String text) {
        return AMOUNT.matcher(text)
                .results()
                .map(amount -> unit(amount.group(2)).getDuration().multipliedBy(Long.parseLong(amount.group(1))))
                .reduce(Duration.ZERO, Duration::plus);
    }

    private static ChronoUnit unit(String name) {
        return switch (name.charAt(0)) {
            case 's' -> ChronoUnit.SECONDS;
            case 'm' -> ChronoUnit.MINUTES;
            case 'h' -> ChronoUnit.HOURS;
            case 'd' -> ChronoUnit.DAYS;
            default -> ChronoUnit.WEEKS;
        };
    }

    private static Instant midnight(LocalDate date, ZoneId zone) {
        return date.atStartOfDay(zone).toInstant();
    }

    private static int number(Matcher parts, String group) {
        return Integer.parseInt(parts.group(group));
    }
}
