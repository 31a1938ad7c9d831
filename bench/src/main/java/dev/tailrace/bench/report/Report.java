package dev.tailrace.bench.report;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** The figures of a run. Each is printed as it is added. */
public final class Report {
    private static final String BEGIN = "<!-- figures -->";
    private static final String END = "<!-- end of figures -->";

    private final List<Measure> measures = new ArrayList<>();

    public void figure(String name, double value, String unit) {
        add(new Measure(name, value, unit, null));
    }

    public void atMost(String name, double ratio, double limit) {
        add(new Measure(name, ratio, "x", Measure.Target.atMost(limit)));
    }

    public void atLeast(String name, double ratio, double limit) {
        add(new Measure(name, ratio, "x", Measure.Target.atLeast(limit)));
    }

    private void add(Measure measure) {
        measures.add(measure);
        System.out.println(
                "%-52s %12s %-14s %-9s %s".formatted(measure.cells().toArray()).stripTrailing());
    }

    public String summary() {
        List<Measure> judged = judged();
        List<String> missed = judged.stream()
                .filter(measure -> !requireNonNull(measure.target()).isMetBy(measure.value()))
                .map(Measure::name)
                .toList();
        return "Targets met: %d of %d.%s"
                .formatted(
                        judged.size() - missed.size(),
                        judged.size(),
                        missed.isEmpty() ? "" : " Missed: " + String.join(", ", missed) + ".");
    }

    private List<Measure> judged() {
        return measures.stream().filter(measure -> measure.target() != null).toList();
    }

    /** Where a figure has no target, {@code target} and {@code met} are null. */
    public void writeJson(Path file) throws IOException {
        var json = new ObjectMapper();
        var rows = json.createArrayNode();
        for (Measure measure : measures) {
            Measure.Target target = measure.target();
            rows.addObject()
                    .put("measure", measure.name())
                    .put("value", Double.isFinite(measure.value()) ? Double.valueOf(measure.value()) : null)
                    .put("target", target == null ? null : Double.valueOf(target.limit()))
                    .put("met", target == null ? null : Boolean.valueOf(target.isMetBy(measure.value())));
        }
        json.writerWithDefaultPrettyPrinter().writeValue(file.toFile(), rows);
    }

    /** Writes the tables between the file's markers, or at its end if it has none, and the plot beside it. */
    public void writeMarkdown(Path file, String conditions) throws IOException {
        Path plot = file.resolveSibling(file.getFileName().toString().replaceFirst("(\\.md)?$", ".svg"));
        Files.writeString(plot, Plot.of(judged()));
        String figures = String.join(
                "\n\n",
                BEGIN,
                conditions,
                "![Each figure against its target](" + plot.getFileName() + ")",
                table(judged(), List.of("Measure", "Value", "Unit", "Target", "Result")),
                "The figures behind them:",
                table(
                        measures.stream()
                                .filter(measure -> measure.target() == null)
                                .toList(),
                        List.of("Measure", "Value", "Unit")),
                END);
        String page = Files.exists(file) ? Files.readString(file) : "";
        int begin = page.indexOf(BEGIN);
        int end = page.indexOf(END);
        Files.writeString(
                file,
                begin < 0 || end < begin
                        ? page + figures + "\n"
                        : page.substring(0, begin) + figures + page.substring(end + END.length()));
    }

    private static String table(List<Measure> rows, List<String> headings) {
        return Stream.concat(
                        Stream.of(headings, Collections.nCopies(headings.size(), "---")),
                        rows.stream().map(measure -> measure.cells().subList(0, headings.size())))
                .map(cells -> "| " + String.join(" | ", cells) + " |")
                .collect(joining("\n"));
    }
}
