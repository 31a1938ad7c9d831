package dev.tailrace.client;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;

/** Where a subscription ends by itself. */
public sealed interface End {
    /** At a head that was read after the call began and, with a snapshot, once the copy is consistent. */
    record CaughtUp() implements End {}

    /** Up to and including the transaction that committed at the LSN. */
    record Through(Lsn lsn) implements End {}

    /** After every transaction that committed before the time. */
    record Before(Instant time) implements End {}

    static End caughtUp() {
        return new CaughtUp();
    }

    static End through(Lsn lsn) {
        return new Through(lsn);
    }

    static End before(Instant time) {
        return new Before(time);
    }

    /** As {@link #parse(String, Clock)}, in the system's time zone. */
    static End parse(String text) {
        return parse(text, Clock.system(ZoneId.systemDefault()));
    }

    /**
     * Reads {@code caught-up}, an LSN, or a time as {@link Times} reads it.
     *
     * @throws IllegalArgumentException if the text is none of these, or is an ambiguous time
     */
    static End parse(String text, Clock clock) {
        String typed = text.strip();
        if (typed.matches("(?i)caught[-_ ]?up")) {
            return caughtUp();
        }
        return Lsn.tryParse(typed)
                .map(End::through)
                .or(() -> Times.tryParse(typed, clock).map(End::before))
                .orElseThrow(() -> new IllegalArgumentException(
                        "'" + typed + "' is not an end. Give caught-up, an LSN (0x0000002D000005880003) or a time ("
                                + Times.EXAMPLES + ")."));
    }
}
