package dev.tailrace.service.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NamePatternTest {
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            boat                ; dbo   ; Boat       ; true
            boat                ; sales ; Boat       ; false
            [DBO] . [boat]      ; dbo   ; Boat       ; true
            "sales"."a.b"       ; sales ; a.b        ; true
            Order Details       ; dbo   ; Order Details ; true
            *                   ; sales ; Boat       ; true
            b*                  ; sales ; Boat       ; false
            s?les.*a*t          ; sales ; Boat       ; true
            sales.*a            ; sales ; Boat       ; false
            [*]                 ; dbo   ; Boat       ; false
            dbo.ЛОДКА           ; dbo   ; лодка      ; true
            """)
    void namesMatchAsPeopleTypeThem(String typed, String schema, String name, boolean matches) {
        assertThat(NamePattern.parse(typed).matches(new TableName(schema, name)))
                .isEqualTo(matches);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " ", "a.", ".a", "db.dbo.t", "[a", "a]", "[a]b", "[]"})
    void malformedNamesAreRefused(String typed) {
        assertThatThrownBy(() -> NamePattern.parse(typed)).hasMessageContaining("is not a table name");
    }

    @Test
    void anyNameIsReadBackAsItIsShown() {
        Random random = new Random(3);
        Supplier<String> part = () -> random.ints(1 + random.nextInt(6), 0, 12)
                .mapToObj(i -> "a .[]\"*?'Я\n1".substring(i, i + 1))
                .collect(Collectors.joining());
        for (int i = 0; i < 2_000; i++) {
            TableName table = new TableName(part.get(), part.get());
            NamePattern read = NamePattern.parse(table.toString());

            assertThat(read.isPattern()).as("%s", table).isFalse();
            assertThat(read.isExactly(table)).as("%s", table).isTrue();
        }
    }
}
