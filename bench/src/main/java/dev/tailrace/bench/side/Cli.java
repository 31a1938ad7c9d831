package dev.tailrace.bench.side;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tailrace.bench.process.Jvm;
import dev.tailrace.bench.process.Workspace;
import dev.tailrace.bench.source.Layout;
import dev.tailrace.bench.tally.Image;
import dev.tailrace.bench.tally.Job;
import dev.tailrace.bench.tally.Sum;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The packaged command, printing inserts of the plain layout as JSON into a pipe. */
public final class Cli {
    private static final String MARKER = "\"Id\":-";

    private Cli() {}

    public static Pass tail(Tailrace tailrace, Job job, Sum written, List<String> options) throws IOException {
        return drain(tailrace, job, written, options, "tail", "--from", job.get("from"));
    }

    public static Pass export(Tailrace tailrace, Job job, Sum written, List<String> options) throws IOException {
        return drain(tailrace, job, written, options, "export", "dbo.Orders");
    }

    /** Only the second half of the lines is timed, which leaves the JVM's start out. All are verified afterwards. */
    private static Pass drain(Tailrace tailrace, Job job, Sum written, List<String> options, String... command)
            throws IOException {
        Path token = Files.writeString(Workspace.file("token"), job.get("token"));
        List<String> program = new ArrayList<>(Workspace.program("cli/target/tailrace.jar", command));
        Collections.addAll(
                program,
                "--server=" + tailrace.endpoint(),
                "--source=" + job.get("source"),
                "--token-file=" + token,
                "--format=json");
        List<String> lines = new ArrayList<>();
        long half = written.events() / 2;
        double serviceBefore = tailrace.process().cpuSeconds();
        Pass pass;
        try (Jvm cli = Jvm.piped("cli", options, program)) {
            read(cli, lines, half);
            double started = System.nanoTime() / 1e9;
            double cliBefore = cli.cpuSeconds();
            read(cli, lines, half);
            pass = new Pass(
                    half,
                    System.nanoTime() / 1e9 - started,
                    // The service runs ahead of the command, so its half is taken of the whole.
                    (tailrace.process().cpuSeconds() - serviceBefore) / 2,
                    cli.cpuSeconds() - cliBefore,
                    0,
                    0,
                    List.of());
        }
        sum(lines).verify(written, "the command");
        return pass;
    }

    private static void read(Jvm cli, List<String> lines, long count) throws IOException {
        for (long end = lines.size() + count; lines.size() < end; ) {
            String line = cli.readLine();
            if (!line.contains(MARKER)) {
                lines.add(line);
            }
        }
    }

    private static Sum sum(List<String> lines) throws IOException {
        var json = new ObjectMapper();
        List<Layout.Column> columns = Layout.PLAIN.columns();
        long checksum = 0;
        for (String line : lines) {
            JsonNode row = json.readTree(line).path("after");
            checksum += Image.INSERTED.hash(columns.size(), at -> value(row, columns.get(at)));
        }
        return new Sum(lines.size(), checksum);
    }

    private static @Nullable Object value(JsonNode row, Layout.Column column) {
        JsonNode value = row.path(column.name());
        if (value.isNull()) {
            return null;
        }
        return switch (column.type().replaceFirst("\\(.*", "")) {
            case "bigint", "int", "smallint" -> value.longValue();
            case "float" -> value.doubleValue();
            case "bit" -> value.booleanValue();
            case "decimal" -> new BigDecimal(value.textValue());
            case "datetime2" -> LocalDateTime.parse(value.textValue());
            case "uniqueidentifier" -> UUID.fromString(value.textValue());
            default -> value.textValue();
        };
    }
}
