package dev.tailrace.service.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.service.encoding.Messages;
import dev.tailrace.service.records.Entry;
import dev.tailrace.v1.Absent;
import dev.tailrace.v1.Change;
import dev.tailrace.v1.Column;
import dev.tailrace.v1.CoveredSpan;
import dev.tailrace.v1.GetRowAsOfResponse;
import dev.tailrace.v1.HistoryCoverage;
import dev.tailrace.v1.Operation;
import dev.tailrace.v1.RowState;
import dev.tailrace.v1.TableSchema;
import dev.tailrace.v1.Value;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Random lives of a row, as archives with gaps, changing columns and changing operations would record them. */
class AsOfTest {
    private static final int SPAN = 4;
    private static final int END = 5 * SPAN;

    /** The row after each second; empty while there is none. */
    private final List<Map<String, Long>> truth = new ArrayList<>();

    private final Map<CoveredSpan, List<Entry>> archive = new LinkedHashMap<>();

    @Test
    void whateverIsClaimedIsTrue() {
        int claims = 0;
        for (int seed = 0; seed < 1_000; seed++) {
            live(new Random(seed), true);
            for (int second = 0; second < END; second++) {
                GetRowAsOfResponse answer = asOf(second);
                if (answer.getState() != RowState.ROW_STATE_UNKNOWN) {
                    claims++;
                    assertThat(answer.getState() == RowState.ROW_STATE_ABSENT)
                            .as("seed %d", seed)
                            .isEqualTo(truth.get(second).isEmpty());
                    assertThat(truth.get(second)
                                    .entrySet()
                                    .containsAll(known(answer).entrySet()))
                            .as("seed %d at %d", seed, second)
                            .isTrue();
                }
            }
        }
        assertThat(claims).isGreaterThan(5_000);
    }

    @Test
    void anUnbrokenArchiveTellsEveryTimeBeforeItsEnd() {
        for (int seed = 0; seed < 200; seed++) {
            live(new Random(seed), false);
            for (int second = 0; second < END; second++) {
                assertThat(asOf(second).getState()).isNotEqualTo(RowState.ROW_STATE_UNKNOWN);
                assertThat(known(asOf(second)))
                        .as("seed %d at %d", seed, second)
                        .isEqualTo(truth.get(second));
            }
            assertThat(asOf(END).getState()).isEqualTo(RowState.ROW_STATE_UNKNOWN);
        }
    }

    private void live(Random random, boolean patchy) {
        truth.clear();
        archive.clear();
        Map<String, Long> row = Map.of("a", -1L, "b", -1L);
        String gap = "";
        for (int start = 0; start < END; start += SPAN) {
            CoveredSpan.Builder span =
                    CoveragesTest.span(start, start + SPAN, "a").setGapBefore(gap);
            if (!patchy || random.nextInt(3) > 0) {
                span.addColumns("b");
            }
            if (patchy && random.nextInt(8) == 0) {
                span.clearOperations().addOperations(Operation.OPERATION_INSERT);
            }
            span.setOnlyChangedColumns(patchy && random.nextBoolean());
            List<Entry> entries = new ArrayList<>();
            for (long second = start; second < start + SPAN; second++) {
                Map<String, Long> next = new HashMap<>(row);
                switch (second == END / 2 ? 0 : random.nextInt(8)) {
                    case 0 -> next = row.isEmpty() ? Map.of("a", second, "b", second) : Map.of();
                    case 1 -> next.replace("a", second);
                    case 2 -> next.replace("b", second);
                    default -> {}
                }
                entry(span.build(), second, row, next).ifPresent(entries::add);
                row = next;
                truth.add(row);
            }
            gap = patchy && random.nextInt(6) == 0 ? "Lost." : "";
            if (gap.isEmpty()) {
                archive.put(span.build(), entries);
            }
        }
    }

    private static Optional<Entry> entry(
            CoveredSpan span, long second, Map<String, Long> before, Map<String, Long> after) {
        Operation operation = before.isEmpty()
                ? Operation.OPERATION_INSERT
                : after.isEmpty() ? Operation.OPERATION_DELETE : Operation.OPERATION_UPDATE;
        TableSchema.Builder schema = TableSchema.newBuilder();
        Change.Builder change = Change.newBuilder().setOperation(operation);
        boolean seen = false;
        for (String name : span.getColumnsList()) {
            boolean changed = !Objects.equals(before.get(name), after.get(name));
            seen |= changed;
            Function<Long, Value> value = number -> changed || !span.getOnlyChangedColumns()
                    ? Value.newBuilder().setInteger(number).build()
                    : Messages.absent(Absent.ABSENT_OMITTED);
            schema.addColumns(Column.newBuilder().setName(name));
            Optional.ofNullable(before.get(name)).map(value).ifPresent(change::addBefore);
            Optional.ofNullable(after.get(name)).map(value).ifPresent(change::addAfter);
        }
        return seen && span.getOperationsList().contains(operation)
                ? Optional.of(new Entry(schema.build(), Instant.ofEpochSecond(second), change.build()))
                : Optional.empty();
    }

    private GetRowAsOfResponse asOf(int second) {
        AsOf row = new AsOf(Instant.ofEpochSecond(second), true);
        archive.forEach((span, entries) -> {
            row.enter(span);
            entries.forEach(row::add);
        });
        return row.answer(
                HistoryCoverage.newBuilder().addAllSpans(archive.keySet()).build());
    }

    private static Map<String, Long> known(GetRowAsOfResponse answer) {
        return IntStream.range(0, answer.getValuesCount())
                .filter(column -> answer.getValues(column).hasInteger())
                .boxed()
                .collect(Collectors.toMap(
                        column -> answer.getSchema().getColumns(column).getName(),
                        column -> answer.getValues(column).getInteger()));
    }
}
