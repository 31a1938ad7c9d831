package dev.tailrace.client;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Locale;

/** Where a subscription begins. */
public sealed interface Start {
    /** The oldest point from which all selected tables are complete. */
    record Earliest() implements Start {}

    /** The source's head. Capture lags the database, so changes from the last few seconds may still arrive. */
    record Now() implements Start {}

    /** The existing rows as reads, interleaved with the changes from now on. */
    record Snapshot() implements Start {}

    /** Just after a position that an earlier subscription gave. */
    record After(Position position) implements Start {}

    /** The first transaction that committed after the LSN. */
    record AfterLsn(Lsn lsn) implements Start {}

    /** The transaction that committed at the LSN, or else the first after it. */
    record AtLsn(Lsn lsn) implements Start {}

    /** The first transaction that committed at or after the time. */
    record AtTime(Instant time) implements Start {}

    static Start earliest() {
        return new Earliest();
    }

    static Start now() {
        return new Now();
    }

    static Start snapshot() {
        return new Snapshot();
    }

    static Start after(Position position) {
        return new After(position);
    }

    static Start after(Lsn lsn) {
        return new AfterLsn(lsn);
    }

    static Start at(Lsn lsn) {
        return new AtLsn(lsn);
    }

    static Start at(Instant time) {
        return new AtTime(time);
    }

    /** As {@link #parse(String, Clock)}, in the system's time zone. */
    static Start parse(String text) {
        return parse(text, Clock.system(ZoneId.systemDefault()));
    }

    /**
     * Reads {@code earliest}, {@code now}, {@code snapshot}, an LSN (after it), {@code at:LSN}, a time as {@link Times}
     * reads it, or a position.
     *
     * @throws IllegalArgumentException if the text is none of these, or is an ambiguous time
     */
    static Start parse(String text, Clock clock) {
        String typed = text.strip();
        String word = typed.toLowerCase(Locale.ROOT);
        if (typed.matches("(?s)t\\d+\\..*")) {
            return after(new Position(typed));
        }
        if (word.startsWith("at:")) {
            return at(new Lsn(typed.substring("at:".length())));
        }
        return switch (word) {
            case "earliest" -> earliest();
            case "now" -> now();
            case "snapshot" -> snapshot();
            default ->
                Lsn.tryParse(typed)
                        .map(Start::after)
                        .or(() -> Times.tryParse(typed, clock).map(Start::at))
                        .orElseThrow(() -> new IllegalArgumentException("'" + typed
                                + "' is not a start. Give earliest, now, snapshot, an LSN (0x0000002D000005880003), at:LSN, a time ("
                                + Times.EXAMPLES + ") or a position (which begins with t1.)."));
        };
    }
}
