package dev.tailrace.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.client.admin.JobSettings;
import dev.tailrace.client.admin.SetupChange;
import dev.tailrace.client.admin.TableSetup;
import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CaptureFileTest {
    private static final String CLEAN = """
            tables:
              - sales.*
              - table: Boat
                columns: [Id, No, 007, "[a,b]"]
                role: ""
                net-changes: false
            jobs:
              max-trans: 900
              retention: 36h
            """;
    private static final SetupChange EXPECTED = new SetupChange.Setup(
            List.of(
                    TableSetup.of("sales.*"),
                    new TableSetup(
                            "Boat", List.of("Id", "No", "007", "[a,b]"), List.of(), null, "", null, null, false, null)),
            new JobSettings(900, null, null, Duration.ofHours(36), null),
            true,
            false);

    private static SetupChange read(byte[] bytes) {
        return CaptureFile.read(Yaml.read("capture.yaml", new ByteArrayInputStream(bytes)));
    }

    @Test
    void aFileMeansTheSameHoweverItWasSavedOrSpelled() {
        List<String> spellings = List.of(
                CLEAN,
                "\uFEFF" + CLEAN.replace("\n", "\r\n"),
                CLEAN.replace("net-changes: false", "Net_Changes: NO").replace("max-trans", "maxtrans"),
                CLEAN.replace("[Id, No, 007, \"[a,b]\"]", "Id, No, 007, [a,b]"),
                CLEAN.replace("36h", "1 Day 12 hours"));

        assertThat(spellings)
                .allSatisfy(text -> assertThat(read(text.getBytes(UTF_8))).isEqualTo(EXPECTED));
        assertThat(read(CLEAN.getBytes(UTF_16))).isEqualTo(EXPECTED);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            tables:;- table: t;  exlude: [ssn]   | line 3: 'exlude' is not one of: table, columns, exclude
            tables:;- table: t;  columns: []     | line 3: The list is empty
            tables:;- table: t;  exclude:        | line 3: A value is missing
            tables:;- columns: a                 | line 2: The entry names no table
            tables:;- [dbo].[t]                  | line 2, is not YAML
            tables: [a];Tables: [b]              | line 2: tables is given twice
            jobs:;  retention: 3                 | line 2: '3' is not a length of time
            jobs:;  max-trans: 1.000             | line 2: '1.000' is not a whole number
            prune: maybe                         | line 1: 'maybe' is neither
            prune: true                          | would disable every table
            prune: true;tables: []               | would disable every table
            tables: [a];---;tables: [b]          | line 2, is not YAML
            `# nothing`                          | is empty
            """)
    void aMistakeIsRefusedWithItsLine(String lines, String message) {
        assertThatThrownBy(() -> read(lines.replace(';', '\n').getBytes(UTF_8)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll("capture.yaml", message);
    }
}
