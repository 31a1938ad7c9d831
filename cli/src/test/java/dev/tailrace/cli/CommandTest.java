package dev.tailrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.client.script.ScriptedServer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Timeout;

/** Runs the command in this process, against a scripted server. */
@Timeout(60)
abstract class CommandTest {
    @AutoClose
    final ScriptedServer server = new ScriptedServer();

    final Map<String, String> environment = new HashMap<>();
    boolean interactive;
    String typed = "";
    boolean outputClosed;

    record Result(int exit, String out, String err) {}

    private static final class ClosedPipe extends OutputStream {
        @Override
        public void write(int octet) throws IOException {
            throw new IOException("Broken pipe");
        }
    }

    Result run(String... args) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Clock clock = Clock.fixed(Instant.parse("2027-01-02T16:00:00Z"), ZoneOffset.UTC);
        List<String> all = new ArrayList<>(List.of(args));
        if (!all.contains("--server")) {
            all.addAll(List.of("--server", server.address()));
        }
        int exit = Main.run(
                new Terminal(
                        new ByteArrayInputStream(typed.getBytes(UTF_8)),
                        outputClosed ? new ClosedPipe() : out,
                        new PrintStream(err, true, UTF_8),
                        interactive,
                        environment,
                        clock),
                all.toArray(String[]::new));
        return new Result(exit, out.toString(UTF_8), err.toString(UTF_8));
    }

    Result tail(String... args) {
        return run(Stream.concat(Stream.of("tail", "--from", "earliest", "--until", "caught-up"), Stream.of(args))
                .toArray(String[]::new));
    }

    static void assertFails(Result result, int exit, String... words) {
        assertThat(result.err()).hasLineCount(1).contains(words);
        assertThat(result.out()).isEmpty();
        assertThat(result.exit()).isEqualTo(exit);
    }
}
