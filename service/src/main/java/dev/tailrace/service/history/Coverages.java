package dev.tailrace.service.history;

import dev.tailrace.service.archive.ArchiveRule;
import dev.tailrace.service.encoding.Messages;
import dev.tailrace.v1.CoveredSpan;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Says what some spans cover. */
final class Coverages {
    private Coverages() {}

    /** Whether an unbroken run of spans has every operation on the columns, from one time to before another. No columns means all. */
    static boolean holds(
            List<CoveredSpan> spans, List<String> columns, Optional<Instant> from, Optional<Instant> until) {
        return holdsWhere(spans, span -> has(span, columns), from, until);
    }

    /** Whether every operation is known at a time, on whichever columns. */
    static boolean reach(List<CoveredSpan> spans, Instant time) {
        return holdsWhere(spans, span -> true, Optional.of(time), Optional.of(time.plusNanos(1)));
    }

    private static boolean has(CoveredSpan span, List<String> columns) {
        return columns.isEmpty()
                ? span.getLeftOutColumnsCount() == 0
                : columns.stream()
                        .allMatch(name -> span.getColumnsList().stream().anyMatch(name::equalsIgnoreCase));
    }

    private static boolean holdsWhere(
            List<CoveredSpan> spans,
            Predicate<CoveredSpan> hasColumns,
            Optional<Instant> from,
            Optional<Instant> until) {
        if (spans.isEmpty()) {
            return false;
        }
        Instant first = from.orElse(start(spans.get(0)));
        Instant last = until.orElse(end(spans.getLast()));
        if (from.isPresent() != until.isPresent() && !first.isBefore(last)) {
            return false;
        }
        boolean holding = false;
        for (int i = 0; i < spans.size(); i++) {
            CoveredSpan span = spans.get(i);
            boolean begins = from.isPresent() ? !start(span).isAfter(first) : i == 0;
            holding = hasColumns.test(span)
                    && hasEveryOperation(span)
                    && (begins || (holding && joins(spans.get(i - 1), span)));
            if (holding && (until.isPresent() ? !end(span).isBefore(last) : i == spans.size() - 1)) {
                return true;
            }
        }
        return false;
    }

    /** Whether no change of any kind can be missing from the two spans or between them. */
    static boolean joins(CoveredSpan previous, CoveredSpan next) {
        return hasEveryOperation(previous)
                && hasEveryOperation(next)
                && next.getGapBefore().isEmpty()
                && !start(next).isAfter(end(previous));
    }

    private static boolean hasEveryOperation(CoveredSpan span) {
        return span.getOperationsCount() == ArchiveRule.EVERY_OPERATION.size();
    }

    static Instant start(CoveredSpan span) {
        return Messages.instant(span.getFrom().getTime());
    }

    static Instant end(CoveredSpan span) {
        return Messages.instant(span.getTo().getTime());
    }
}
