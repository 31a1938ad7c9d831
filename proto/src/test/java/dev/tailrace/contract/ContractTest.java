package dev.tailrace.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ContractTest {
    @Test
    void everySpellingOfAnLsnGivesItsBytes() {
        Random random = new Random(1);
        for (int i = 0; i < 1_000; i++) {
            byte[] lsn = new byte[10];
            random.nextBytes(lsn);
            String text = LsnText.format(lsn);
            String colons = text.substring(2, 10) + ":" + text.substring(10, 18) + ":" + text.substring(18);
            for (String spelling : List.of(text, text.substring(2), colons, " " + text + "\r\n")) {
                assertThat(LsnText.parse(spelling)).as(spelling).contains(lsn);
                assertThat(LsnText.parse(spelling.toLowerCase(Locale.ROOT))).contains(lsn);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "0x", "0x2D000005880003", "0000002d:000005880003", "0x0000002D00000588000G"})
    void otherTextIsNoLsn(String text) {
        assertThat(LsnText.parse(text)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "0001-01-01T00:00, -621355968000000000",
        "1969-12-31T23:59:59.9999999, -1",
        "9999-12-31T23:59:59.9999999, 2534023007999999999"
    })
    void ticksReachTheLimitsOfDatetime2(LocalDateTime time, long ticks) {
        assertThat(Ticks.of(time)).isEqualTo(ticks);
        assertThat(Ticks.toDateTime(ticks)).isEqualTo(time);
    }
}
