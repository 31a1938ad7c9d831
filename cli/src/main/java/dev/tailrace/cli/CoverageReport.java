package dev.tailrace.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.tailrace.client.Coverage;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Says what an answer about the past covers. */
final class CoverageReport {
    private CoverageReport() {}

    static List<String> lines(Coverage coverage) {
        List<String> lines = new ArrayList<>();
        lines.add("Coverage of " + coverage.table() + (coverage.spans().isEmpty() ? ": none" : ":"));
        for (Coverage.Span span : coverage.spans()) {
            span.gapBefore().ifPresent(why -> lines.add("  GAP: " + why));
            lines.add("  %s to %s, %s: %s of %s%s"
                    .formatted(
                            time(span.from().time()),
                            time(span.to().time()),
                            span.archived() ? "archive" : "change tables",
                            String.join(", ", operations(span)),
                            String.join(", ", span.columns()),
                            span.onlyChangedColumns() ? " (changed columns only)" : ""));
            if (!span.leftOutColumns().isEmpty()) {
                lines.add("    Left out: " + String.join(", ", span.leftOutColumns()));
            }
        }
        if (coverage.erasedThrough().isPresent()) {
            lines.add(
                    "  The row's history up to " + time(coverage.erasedThrough().get()) + " was erased.");
        } else if (coverage.erasedRows() > 0) {
            lines.add("  Rows whose history was erased: " + coverage.erasedRows());
        }
        if (coverage.largeValueLimit() > 0) {
            lines.add(
                    "  TOO LARGE: Values past " + coverage.largeValueLimit()
                            + " bytes in one change are shown as unavailable. The history of an archived change has them whole.");
        }
        return lines;
    }

    /** The lines, and what follows from them for an answer. */
    static List<String> withVerdict(Coverage coverage) {
        List<String> lines = lines(coverage);
        lines.add(
                coverage.complete()
                        ? "Anything outside this coverage is unknown."
                        : "The answer is not complete: anything outside this coverage is unknown.");
        return lines;
    }

    /** Adds a field to the line that the printer is writing. */
    static void write(Coverage coverage, JsonGenerator json, JsonPrinter printer) throws IOException {
        json.writeObjectFieldStart("coverage");
        json.writeStringField("table", coverage.table());
        json.writeBooleanField("complete", coverage.complete());
        json.writeArrayFieldStart("spans");
        for (Coverage.Span span : coverage.spans()) {
            json.writeStartObject();
            json.writeStringField("from", time(span.from().time()));
            json.writeStringField("to", time(span.to().time()));
            json.writeBooleanField("archived", span.archived());
            printer.names("operations", operations(span));
            printer.names("columns", span.columns());
            if (!span.leftOutColumns().isEmpty()) {
                printer.names("left_out_columns", span.leftOutColumns());
            }
            json.writeBooleanField("only_changed", span.onlyChangedColumns());
            if (span.gapBefore().isPresent()) {
                json.writeStringField("gap_before", span.gapBefore().get());
            }
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeNumberField("erased_rows", coverage.erasedRows());
        if (coverage.largeValueLimit() > 0) {
            json.writeNumberField("large_value_limit", coverage.largeValueLimit());
        }
        if (coverage.erasedThrough().isPresent()) {
            json.writeStringField(
                    "erased_through", time(coverage.erasedThrough().get()));
        }
        json.writeEndObject();
    }

    static void print(List<Coverage> coverages, JsonPrinter printer) throws Exception {
        for (Coverage coverage : coverages) {
            printer.printObject(json -> write(coverage, json, printer));
        }
        printer.flush();
    }

    static void print(List<String> lines, Terminal terminal) throws IOException {
        for (String line : lines) {
            terminal.print(line);
        }
    }

    static String time(Instant time) {
        return ChangePrinter.COMMIT_TIME.format(time);
    }

    private static List<String> operations(Coverage.Span span) {
        return span.operations().stream().map(ChangePrinter::nameOf).toList();
    }
}
