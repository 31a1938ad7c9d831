package dev.tailrace.cli;

import dev.tailrace.client.Change;
import dev.tailrace.client.Operation;
import java.io.Flushable;
import java.io.IOException;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.Locale;

/** Writes each change as one line, which may wait in a buffer until the next flush. */
interface ChangePrinter extends Flushable {
    DateTimeFormatter COMMIT_TIME = new DateTimeFormatterBuilder()
            .appendPattern("uuuu-MM-dd'T'HH:mm:ss")
            .appendFraction(ChronoField.NANO_OF_SECOND, 3, 9, true)
            .appendLiteral('Z')
            .toFormatter(Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    int BUFFER_BYTES = 1 << 16;

    void print(Change change) throws IOException;

    static String nameOf(Operation operation) {
        return switch (operation) {
            case INSERT -> "insert";
            case UPDATE -> "update";
            case DELETE -> "delete";
            case READ -> "read";
        };
    }
}
