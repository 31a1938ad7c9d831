package dev.tailrace.bench.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
    @TempDir
    Path folder;

    @Test
    void percentilesAreByNearestRank() {
        assertThat(Statistics.percentile(IntStream.rangeClosed(1, 200).asDoubleStream(), 99))
                .isEqualTo(198);
        assertThat(Statistics.percentile(DoubleStream.of(9, 1, 5), 50)).isEqualTo(5);
        assertThat(Statistics.percentile(DoubleStream.of(9, 1, 5), 99)).isEqualTo(9);
    }

    @Test
    void growthIgnoresTheWarmUpAndASpike() {
        assertThat(Statistics.growth(List.of(1., 2., 3., 4., 4., 4., 4., 90., 4.)))
                .isEqualTo(1);
        assertThat(Statistics.growth(List.of(1., 2., 3., 4., 5., 6., 7., 8., 9.)))
                .isEqualTo(1.6);
    }

    @Test
    void aTargetIsMetOnlyByAFigureOnItsSide() throws IOException {
        Report report = new Report();
        report.atMost("cpu", 0.2501, 0.25);
        report.atLeast("rate", 2, 2);
        report.atLeast("unknown", 1 / 0.0, 2);
        report.figure("size", 5, "events");

        report.writeJson(folder.resolve("out.json"));

        var json = new ObjectMapper();
        assertThat(json.readTree(folder.resolve("out.json").toFile())).isEqualTo(json.readTree("""
                [{"measure": "cpu", "value": 0.2501, "target": 0.25, "met": false},
                 {"measure": "rate", "value": 2.0, "target": 2.0, "met": true},
                 {"measure": "unknown", "value": null, "target": 2.0, "met": false},
                 {"measure": "size", "value": 5.0, "target": null, "met": null}]"""));
    }

    @Test
    void refreshingAPageKeepsItsProse() throws IOException {
        Path page = Files.writeString(
                folder.resolve("page.md"), "Before\n<!-- figures -->\nstale\n<!-- end of figures -->\nAfter\n");
        Report report = new Report();
        report.atMost("cpu", 0.5, 0.25);

        report.writeMarkdown(page, "Conditions");

        assertThat(Files.readString(page))
                .startsWith("Before\n")
                .endsWith("After\n")
                .contains("| cpu | 0.5 | x | <= 0.25 | MISSED |", "(page.svg)")
                .doesNotContain("stale");
        assertThat(folder.resolve("page.svg")).content().contains(">cpu<");
    }
}
