package dev.tailrace.bench;

import dev.tailrace.bench.report.Report;
import dev.tailrace.bench.scenario.Scenario;
import dev.tailrace.bench.source.Server;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The benchmark command. It exits with 1 if a scenario could not finish; a missed target is only reported. */
@Command(
        name = "tailrace-bench",
        sortOptions = false,
        description = "Measures the packaged service, with Debezium as the peer.")
public final class Main implements Callable<Integer> {
    @Parameters(paramLabel = "SCENARIO", description = "Any of ${COMPLETION-CANDIDATES}. The default is all but soak.")
    List<Scenario> scenarios = new ArrayList<>();

    @Option(names = "--json", paramLabel = "FILE", description = "Writes the figures as JSON.")
    @Nullable
    Path json;

    @Option(
            names = "--markdown",
            paramLabel = "FILE",
            description = "Writes or refreshes the tables in a page, and a plot beside it.")
    @Nullable
    Path markdown;

    @Option(
            names = "--url",
            paramLabel = "URL",
            description =
                    "A SQL Server to use in place of the sandbox: jdbc:sqlserver://HOST:PORT;user=USER;password=PASSWORD")
    @Nullable
    String url;

    @Mixin
    Options options = new Options();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    boolean help;

    public static void main(String[] arguments) {
        Locale.setDefault(Locale.ROOT);
        System.exit(new CommandLine(new Main())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    System.err.println("tailrace-bench: " + failure.getMessage());
                    return 1;
                })
                .execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        check();
        Report report = new Report();
        List<Scenario> failed = new ArrayList<>();
        double load = ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage();
        try (Server server = url == null ? Server.sandbox(options.sandboxJvm) : Server.at(url)) {
            Bench bench = new Bench(options, server, report);
            for (Scenario scenario : scenarios.isEmpty() ? Scenario.defaults() : scenarios) {
                if (!run(scenario, bench)) {
                    failed.add(scenario);
                }
                if (json != null) {
                    report.writeJson(json);
                }
            }
            String outcome = report.summary() + (failed.isEmpty() ? "" : " Scenarios that failed: " + failed + ".");
            System.out.println("\n" + outcome);
            if (markdown != null) {
                report.writeMarkdown(markdown, conditions(bench, load) + "\n\n" + outcome);
            }
        }
        return failed.isEmpty() ? 0 : 1;
    }

    private void check() {
        if (options.changes != null && (options.changes <= 0 || options.changes % 1_000 != 0)) {
            throw new IllegalArgumentException("--changes must be a positive multiple of 1000");
        }
        if ((options.warmPasses != null && options.warmPasses < 1) || options.soakMinutes < 1) {
            throw new IllegalArgumentException("--warm-passes and --soak-minutes must be at least 1");
        }
        for (Path file : Stream.of(json, markdown).filter(Objects::nonNull).toList()) {
            if (!Files.isDirectory(file.toAbsolutePath().resolveSibling("."))) {
                throw new IllegalArgumentException("The folder of " + file + " does not exist");
            }
        }
    }

    private static boolean run(Scenario scenario, Bench bench) {
        System.out.println("\n" + scenario);
        if (scenario.countsStatements() && !bench.server().isSandbox()) {
            System.out.println("(left out: only the sandbox counts statements)");
            return true;
        }
        long start = System.nanoTime();
        try {
            scenario.run(bench);
            System.out.printf(
                    "(%d s)%n", Duration.ofNanos(System.nanoTime() - start).toSeconds());
            return true;
        } catch (Exception e) {
            System.err.println(scenario + " FAILED: " + e);
            return false;
        }
    }

    private String conditions(Bench bench, double load) throws IOException {
        String processor = Files.readAllLines(Path.of("/proc/cpuinfo")).stream()
                .filter(line -> line.startsWith("model name"))
                .map(line -> line.substring(line.indexOf(':') + 1).strip())
                .findFirst()
                .orElse(System.getProperty("os.arch"));
        return """
                Measured on %s at %s sizes, with %s as the source. All processes shared %d cores (%s), on Java %s with \
                `%s`. The machine's load average was %.1f before the run.""".formatted(
                        LocalDate.now(ZoneOffset.UTC),
                        options.changes != null ? "chosen" : options.quick ? "`--quick`" : "full",
                        bench.server().isSandbox() ? "the sandbox" : "the server at `--url`",
                        Runtime.getRuntime().availableProcessors(),
                        processor,
                        System.getProperty("java.version"),
                        String.join(" ", bench.jvm()),
                        load);
    }
}
