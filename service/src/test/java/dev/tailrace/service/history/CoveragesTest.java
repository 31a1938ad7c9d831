package dev.tailrace.service.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.service.archive.ArchiveRule;
import dev.tailrace.service.encoding.Messages;
import dev.tailrace.v1.CoveredSpan;
import dev.tailrace.v1.LogPoint;
import dev.tailrace.v1.Operation;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CoveragesTest {
    static CoveredSpan.Builder span(long from, long to, String... columns) {
        return CoveredSpan.newBuilder()
                .setFrom(point(from))
                .setTo(point(to))
                .setArchived(true)
                .addAllColumns(List.of(columns))
                .addAllOperations(ArchiveRule.EVERY_OPERATION);
    }

    private static LogPoint point(long second) {
        return LogPoint.newBuilder()
                .setTime(Messages.timestamp(Instant.ofEpochSecond(second)))
                .build();
    }

    @Test
    void aSpanThatLeftColumnsOutIsCompleteOnlyForThoseThatItKept() {
        List<CoveredSpan> spans =
                List.of(span(10, 20, "a").addLeftOutColumns("b").build());

        assertThat(Coverages.holds(spans, List.of(), Optional.empty(), Optional.empty()))
                .isFalse();
        assertThat(Coverages.holds(spans, List.of("A"), Optional.empty(), Optional.empty()))
                .isTrue();
        assertThat(Coverages.reach(spans, Instant.ofEpochSecond(15))).isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "10, 30, , true",
        "9, 30, , false",
        "10, 31, , false",
        ", 30, , true",
        ", , , false",
        ", 10, , false",
        ", 5, , false",
        "30, 40, , true",
        "29, 31, , false",
        "50, 60, , true",
        "45, 55, , false",
        "50, , , false",
        "60, 65, , false",
        "70, , , true",
        "80, , , false",
        "90, , , false",
        "10, 20, B, true",
        "10, 21, b, false",
        "10, 30, a, true"
    })
    void aRangeIsCompleteOnlyWithinOneUnbrokenRun(
            @Nullable Long from, @Nullable Long until, @Nullable String column, boolean complete) {
        List<CoveredSpan> spans = Stream.of(
                        span(10, 20, "a", "b"),
                        span(20, 30, "a"),
                        span(30, 40, "a").setGapBefore("Restored."),
                        span(50, 60, "a"),
                        span(60, 70, "a").clearOperations().addOperations(Operation.OPERATION_DELETE),
                        span(70, 80, "a"))
                .map(CoveredSpan.Builder::build)
                .toList();

        assertThat(Coverages.holds(
                        spans,
                        Stream.ofNullable(column).toList(),
                        Optional.ofNullable(from).map(Instant::ofEpochSecond),
                        Optional.ofNullable(until).map(Instant::ofEpochSecond)))
                .isEqualTo(complete);
    }
}
