package dev.tailrace.service.history;

import dev.tailrace.service.encoding.Messages;
import dev.tailrace.service.records.EntryReader;
import dev.tailrace.v1.Absent;
import dev.tailrace.v1.Change;
import dev.tailrace.v1.HistoryCoverage;
import dev.tailrace.v1.Value;
import java.util.List;

/** Makes unavailable the large values that one answer cannot carry, and has its coverage say so. Not thread-safe. */
final class LeftOut {
    private boolean any;

    Change from(Change change) {
        return change.toBuilder()
                .clearBefore()
                .clearAfter()
                .addAllBefore(from(change.getBeforeList()))
                .addAllAfter(from(change.getAfterList()))
                .build();
    }

    List<Value> from(List<Value> image) {
        any |= image.stream().anyMatch(Value::hasFragmented);
        return image.stream()
                .map(value -> value.hasFragmented() ? Messages.absent(Absent.ABSENT_UNAVAILABLE) : value)
                .toList();
    }

    HistoryCoverage told(HistoryCoverage coverage) {
        return coverage.toBuilder()
                .setLargeValueLimit(any ? EntryReader.MAX_LARGE_BYTES : 0)
                .build();
    }
}
