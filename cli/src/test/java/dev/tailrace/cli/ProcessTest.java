package dev.tailrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tailrace.client.script.Script;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What only a real process shows: signals, pipes and the locale. */
class ProcessTest extends CommandTest {
    private Process process;

    private BufferedReader start() throws IOException {
        process = command().start();
        return process.inputReader(UTF_8);
    }

    private ProcessBuilder command() {
        ProcessBuilder command = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED",
                // The tests' class path has SLF4J, and the command's does not.
                "-Dslf4j.internal.verbosity=ERROR",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "tail",
                "--server",
                server.address(),
                "--source",
                "shop",
                "--from",
                "now",
                "--format",
                "json");
        command.environment().put("LC_ALL", "C");
        command.environment().remove("JAVA_TOOL_OPTIONS");
        return command;
    }

    @AfterEach
    void kill() {
        process.destroyForcibly();
    }

    @Test
    void aSignalPrintsThePositionAfterTheLastLine() throws Exception {
        server.then(call -> call.begin()
                .send(Script.batch(Script.transaction(4, Script.insert(2, Script.integer(2), Script.text("Ægir ⛵"))))));

        assertThat(start().readLine()).contains("\"Name\":\"Ægir ⛵\"");
        process.toHandle().destroy();

        assertThat(process.errorReader(UTF_8).lines()).containsExactly("Resume with --from t1.4.2");
    }

    @Test
    void aCheckpointFollowsItsLinesIntoAFile(@TempDir Path folder) throws Exception {
        server.then(call -> call.begin()
                .send(Script.batch(Script.transaction(4, Script.insert(2, Script.integer(2), Script.text("Tern"))))));
        Path lines = folder.resolve("lines");
        Path checkpoint = folder.resolve("checkpoint");
        ProcessBuilder command = command().redirectOutput(lines.toFile());
        command.command().addAll(List.of("--checkpoint", checkpoint.toString()));

        process = command.start();

        await().atMost(Duration.ofSeconds(50))
                .until(() ->
                        Files.exists(checkpoint) && Files.readString(checkpoint).contains("t1.4.2"));
        assertThat(lines).content().contains("Tern");
        process.destroyForcibly().waitFor();
    }

    @Test
    void aClosedOutputEndsItQuietly() throws Exception {
        server.then(call -> call.begin()
                .pour(IntStream.iterate(1, id -> id + 1)
                        .mapToObj(id -> Script.batch(Script.boats(id, id)))
                        .iterator()));

        try (BufferedReader out = start()) {
            assertThat(out.readLine()).contains("boat 1");
        }

        assertThat(process.waitFor()).isZero();
        assertThat(process.errorReader(UTF_8).lines()).isEmpty();
        await().until(server.calls.get(0)::isCancelled);
    }
}
