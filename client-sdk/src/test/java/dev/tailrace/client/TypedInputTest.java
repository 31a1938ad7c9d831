package dev.tailrace.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TypedInputTest {
    private static final Clock BERLIN = Clock.fixed(Instant.parse("2027-01-02T12:00:00Z"), ZoneId.of("Europe/Berlin"));
    private static final Lsn LSN = new Lsn("0x0000002D000005880003");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0x0000002D000005880003",
                "0X0000002d000005880003",
                "0000002D000005880003",
                " 0000002d:00000588:0003\r\n"
            })
    void anLsnIsReadInEverySpelling(String text) {
        assertThat(Start.parse(text)).isEqualTo(Start.after(LSN));
        assertThat(Start.parse("AT:" + text)).isEqualTo(Start.at(LSN));
        assertThat(End.parse(text)).isEqualTo(End.through(LSN));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2027-01-02T15:04:05.1234567Z | 2027-01-02T15:04:05.1234567Z
            2027-01-02 15:04             | 2027-01-02T14:04:00Z
            2027-7-2 9:04:05,5           | 2027-07-02T07:04:05.5Z
            2027-01-02t15:04:05 -0530    | 2027-01-02T20:34:05Z
            2027-01-02 15:04 UTC         | 2027-01-02T15:04:00Z
            2027-10-31 02:30+02:00       | 2027-10-31T00:30:00Z
            2027-01-02                   | 2027-01-01T23:00:00Z
            Yesterday                    | 2026-12-31T23:00:00Z
            2h ago                       | 2027-01-02T10:00:00Z
            1 Day 30 min ago             | 2027-01-01T11:30:00Z
            """)
    void aTimeIsReadAsPeopleTypeIt(String text, Instant expected) {
        assertThat(Start.parse(text, BERLIN)).isEqualTo(Start.at(expected));
        assertThat(End.parse(text, BERLIN)).isEqualTo(End.before(expected));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2027-10-31 02:30 | show it twice. Add the offset +02:00 or +01:00
            2027-03-28 02:30 | Europe/Berlin skip it
            01/02/2027       | day and month is ambiguous
            2027-02-30       | FEBRUARY 30
            2 months ago     | or a position
            0x2D             | or a position
            at:0x2D          | 20 hex digits
            """)
    void whatIsUnclearIsRefusedWithTheCause(String text, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Start.parse(text, BERLIN))
                .withMessageContaining(cause);
    }

    @Test
    void wordsIgnoreCaseAndPositionsKeepIt() {
        assertThat(Stream.of("Earliest", "NOW", " snapshot", "t2.Ab_-\n").map(Start::parse))
                .containsExactly(Start.earliest(), Start.now(), Start.snapshot(), Start.after(new Position("t2.Ab_-")));
        assertThat(End.parse("Caught-Up")).isEqualTo(End.caughtUp());
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "localhost", "localhost:0", "localhost:70000", "a b:1"})
    void anEndpointNeedsAHostAndAPort(String endpoint) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> TailraceClient.create(endpoint))
                .withMessageContaining("HOST:PORT");
    }
}
