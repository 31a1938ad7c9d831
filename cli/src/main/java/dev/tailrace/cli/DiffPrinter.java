package dev.tailrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tailrace.client.Change;
import dev.tailrace.client.Column;
import dev.tailrace.client.Presence;
import dev.tailrace.client.Row;
import dev.tailrace.client.Update;
import dev.tailrace.client.Variant;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** For people: a whole row for an insert, read or delete, and the key and what changed for an update. */
final class DiffPrinter implements ChangePrinter {
    private static final String RED = "31";
    private static final String GREEN = "32";
    private static final String YELLOW = "33";
    private static final String CYAN = "36";
    private static final String BOLD = "1";
    private static final String FAINT = "2";

    private final Writer out;
    private final boolean coloured;

    DiffPrinter(OutputStream out, boolean coloured) {
        this.out = new OutputStreamWriter(new BufferedOutputStream(out, BUFFER_BYTES), UTF_8);
        this.coloured = coloured;
    }

    @Override
    public void print(Change change) throws IOException {
        print(change, Optional.empty());
    }

    void print(Change change, Optional<String> changedBy) throws IOException {
        Instant commit = change.transaction().commitTime();
        String colour = switch (change.operation()) {
            case INSERT -> GREEN;
            case UPDATE -> YELLOW;
            case DELETE -> RED;
            case READ -> CYAN;
        };
        write(FAINT, "%-24s ".formatted(commit == null ? "snapshot" : COMMIT_TIME.format(commit)));
        write(colour, "%-6s ".formatted(ChangePrinter.nameOf(change.operation())));
        write(BOLD, change.table());
        List<Column> columns = change.schema().columns();
        for (int column = 0; column < columns.size(); column++) {
            String name = columns.get(column).name();
            if (change instanceof Update update) {
                difference(update, column, name);
            } else if (change.row().presence(column) != Presence.OMITTED) {
                label(name, "=");
                write(colour, show(change.row(), column));
            }
        }
        if (changedBy.isPresent()) {
            write(FAINT, " (by " + changedBy.get() + ")");
        }
        out.write('\n');
    }

    @Override
    public void flush() throws IOException {
        out.flush();
    }

    private void difference(Update update, int column, String name) throws IOException {
        List<Integer> key = update.schema().key();
        if (update.changed().contains(name)) {
            label(name, ": ");
            if (update.before().presence(column) != Presence.OMITTED) {
                write(RED, show(update.before(), column));
                out.write(' ');
            }
            out.write("-> ");
            write(GREEN, show(update.after(), column));
        } else if (key.contains(column) || (key.isEmpty() && update.after().presence(column) != Presence.OMITTED)) {
            label(name, "=");
            out.write(Printable.of(show(update.after(), column)));
        }
    }

    private void label(String name, String separator) throws IOException {
        out.write(" " + Printable.of(name) + separator);
    }

    private void write(String style, String text) throws IOException {
        out.write(coloured ? "\033[" + style + "m" + Printable.of(text) + "\033[0m" : Printable.of(text));
    }

    /** Text is quoted, so that it cannot pass for NULL or for another column. */
    static String show(Row row, int column) {
        return switch (row.presence(column)) {
            case NULL -> "NULL";
            case UNAVAILABLE -> "(unavailable)";
            case OMITTED -> "(omitted)";
            case VALUE -> {
                Object value = row.get(column);
                yield (value instanceof Variant variant ? variant.value() : value) instanceof String text
                        ? '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"'
                        : requireNonNull(row.format(column));
            }
        };
    }
}
