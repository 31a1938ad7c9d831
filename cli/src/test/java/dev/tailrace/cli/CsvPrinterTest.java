package dev.tailrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class CsvPrinterTest {
    private static final List<String> PIECES =
            List.of("=", "+", "-", "@", "'", "\"", ",", ";", "\t", "\r", "\n", " ", "\0", "\uFF1D", "a", "NULL");

    @Test
    void noSeparatorFindsAFormulaAndEveryTextCanBeRestored() {
        Random random = new Random(8);
        for (int round = 0; round < 5_000; round++) {
            String text = random.ints(random.nextInt(6), 0, PIECES.size())
                    .mapToObj(PIECES::get)
                    .collect(Collectors.joining());

            String cell = CsvPrinter.text(text);

            String inside = cell.substring(1, cell.length() - 1);
            assertThat(cell).startsWith("\"").endsWith("\"");
            assertThat(inside.replace("\"\"", "")).doesNotContain("\"");
            assertThat(inside.split("[;\t\r\n]", -1)).noneMatch(part -> part.matches("[ \"\0]*[-=+@\uFF1D].*"));
            assertThat(inside).isNotEqualTo("NULL");
            assertThat(inside.replace("\"\"", "\"").replaceAll("(\\A|[;\t\r\n])'", "$1"))
                    .isEqualTo(text);
        }
    }

    @Test
    void ordinaryTextIsOnlyQuoted() {
        assertThat(CsvPrinter.text("O'Neil, a-b; c@d")).isEqualTo("\"O'Neil, a-b; c@d\"");
    }
}
