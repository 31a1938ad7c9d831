package dev.tailrace.service.sql.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlaceholdersTest {
    @Test
    void parametersMayRepeatAndComeInAnyOrder() {
        assertThat(Placeholders.of("SELECT TOP (@P10) a WHERE b = @P1 OR c IN (@P1,@P10, @p2)"))
                .isEqualTo(new Placeholders("SELECT TOP (?) a WHERE b = ? OR c IN (@P1,@P0, ?)", List.of(9, 0, 1)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[@P1]",
                "[a]] @P1 ?]",
                "[it's $1 \\]",
                "N'it''s [@P1'",
                "\"@P1\"",
                "-- it's @P1\n",
                "/* it's\n@P1 */",
                "@P1x",
                "@@P1"
            })
    void namesTextsAndCommentsStayAsTheyAre(String text) {
        assertThat(Placeholders.of("SELECT " + text + ", @P2"))
                .isEqualTo(new Placeholders("SELECT " + text + ", ?", List.of(1)));
    }
}
