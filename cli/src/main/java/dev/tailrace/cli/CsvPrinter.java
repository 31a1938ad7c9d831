package dev.tailrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tailrace.client.Change;
import dev.tailrace.client.Column;
import dev.tailrace.client.Delete;
import dev.tailrace.client.Insert;
import dev.tailrace.client.PastChange;
import dev.tailrace.client.Presence;
import dev.tailrace.client.Row;
import dev.tailrace.client.Update;
import dev.tailrace.client.Variant;
import java.io.BufferedOutputStream;
import java.io.Flushable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Past changes as RFC 4180 CSV in which a spreadsheet finds no formula. docs/history.md describes the cells. */
final class CsvPrinter implements Flushable {
    /**
     * Where a cell could begin with a formula. A spreadsheet that is set to another separator ignores the quotes, and
     * starts cells after semicolons, tabs and line ends. Apostrophes are guarded too, so that the guard can be undone.
     */
    private static final Pattern FORMULA = Pattern.compile(
            "(?<![^;\\t\\r\\n])(?=[\\p{Z}\"\\p{Cf}\\x00-\\x08\\x0B\\x0C\\x0E-\\x1F]*+[-=+@'\\uFF0D\\uFF1D\\uFF0B\\uFF20])");

    /** The names of the ways to have no value. */
    private static final Set<String> WORDS = Set.of("NULL", "UNAVAILABLE", "OMITTED");

    private final Writer out;
    private final boolean toTerminal;
    private List<String> columns = List.of();

    CsvPrinter(OutputStream out, boolean toTerminal) {
        this.out = new OutputStreamWriter(new BufferedOutputStream(out, ChangePrinter.BUFFER_BYTES), UTF_8);
        this.toTerminal = toTerminal;
    }

    void begin(List<String> names) throws IOException {
        columns = names;
        List<String> cells = new ArrayList<>(List.of("commit_time", "lsn", "op", "changed_by", "changed"));
        for (String name : names) {
            cells.add(text("before." + name));
            cells.add(text("after." + name));
        }
        write(cells);
    }

    void print(PastChange past) throws IOException {
        Change change = past.change();
        Row before = change instanceof Update update ? update.before() : change.row();
        List<String> cells = new ArrayList<>(List.of(
                CoverageReport.time(requireNonNull(change.transaction().commitTime())),
                change.transaction().lsn().text(),
                ChangePrinter.nameOf(change.operation()),
                past.changedBy().map(CsvPrinter::text).orElse(""),
                change instanceof Update update ? text(String.join(", ", update.changed())) : ""));
        List<String> present =
                change.schema().columns().stream().map(Column::name).toList();
        for (String name : columns) {
            int column = present.indexOf(name);
            cells.add(change instanceof Insert ? "" : cell(before, column));
            cells.add(change instanceof Delete ? "" : cell(change.row(), column));
        }
        write(cells);
    }

    private static String cell(Row row, int column) {
        Presence presence = column < 0 ? Presence.UNAVAILABLE : row.presence(column);
        if (presence != Presence.VALUE) {
            return presence.name();
        }
        Object value = row.get(column);
        String formatted = requireNonNull(row.format(column));
        return (value instanceof Variant variant ? variant.value() : value) instanceof String
                ? text(formatted)
                : formatted;
    }

    static String text(String text) {
        String guarded =
                WORDS.contains(text) ? "'" + text : FORMULA.matcher(text).replaceAll("'");
        return '"' + guarded.replace("\"", "\"\"") + '"';
    }

    private void write(List<String> cells) throws IOException {
        String line = String.join(",", cells);
        out.write((toTerminal ? Printable.of(line) : line) + "\r\n");
    }

    @Override
    public void flush() throws IOException {
        out.flush();
    }
}
