package dev.tailrace.contract;

import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;

/** Times as the contract counts them: in ticks of 100 nanoseconds. */
public final class Ticks {
    private static final long PER_SECOND = 10_000_000;
    private static final int NANOS = 100;

    private Ticks() {}

    public static long of(LocalTime time) {
        return time.toNanoOfDay() / NANOS;
    }

    public static long of(LocalDateTime time) {
        return time.toLocalDate().toEpochDay() * 86_400 * PER_SECOND + of(time.toLocalTime());
    }

    public static LocalTime toTime(long ticks) {
        return LocalTime.ofNanoOfDay(ticks * NANOS);
    }

    public static LocalDateTime toDateTime(long ticks) {
        return LocalDateTime.ofEpochSecond(
                Math.floorDiv(ticks, PER_SECOND), (int) Math.floorMod(ticks, PER_SECOND) * NANOS, ZoneOffset.UTC);
    }
}
