package dev.tailrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.time.Clock;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CompletionTest {
    @Test
    void theScriptKnowsTheCommandsAndTheirOptions() {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Terminal terminal =
                new Terminal(InputStream.nullInputStream(), out, System.err, false, Map.of(), Clock.systemUTC());

        assertThat(Main.run(terminal, "completion")).isZero();

        assertThat(out.toString(UTF_8))
                .contains("complete -F _complete_tailrace", "_picocli_tailrace_doctor", "--retention", "--until");
    }
}
