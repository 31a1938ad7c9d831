package dev.tailrace.service.history;

import dev.tailrace.service.archive.ArchiveRule;
import dev.tailrace.service.encoding.Messages;
import dev.tailrace.v1.CoveredSpan;
import dev.tailrace.v1.HistoryCoverage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says what some spans cover. */
final class Coverages {
    private Coverages() {}

    /** Spans that a purge has emptied are left out. */
    static HistoryCoverage.Builder of(
            Subject subject, List<CoveredSpan> all, Optional<Instant> from, Optional<Instant> until) {
        List<CoveredSpan> spans =
                all.stream().filter(span -> !start(span).isAfter(end(span))).toList();
        boolean complete = runs(spans).stream()
                .anyMatch(run ->
                        holds(run, from.orElse(start(spans.get(0))), until.orElse(end(spans.get(spans.size() - 1)))));
        return HistoryCoverage.newBuilder()
                .setTable(subject.keys().table())
                .addAllSpans(spans)
                .setComplete(complete)
                .setChangedByColumn(subject.changedBy().filter(subject::shows).orElse(""));
    }

    /** The unbroken series of spans that have every operation. */
    static List<List<CoveredSpan>> runs(List<CoveredSpan> spans) {
        List<List<CoveredSpan>> runs = new ArrayList<>();
        @Nullable CoveredSpan previous = null;
        for (CoveredSpan span : spans) {
            if (span.getOperationsCount() < ArchiveRule.EVERY_OPERATION.size()) {
                previous = null;
                continue;
            }
            if (previous == null
                    || !span.getGapBefore().isEmpty()
                    || start(span).isAfter(end(previous))) {
                runs.add(new ArrayList<>());
            }
            runs.get(runs.size() - 1).add(span);
            previous = span;
        }
        return runs;
    }

    static boolean holds(List<CoveredSpan> run, Instant from, Instant to) {
        return !start(run.get(0)).isAfter(from) && !end(run.get(run.size() - 1)).isBefore(to);
    }

    static Instant start(CoveredSpan span) {
        return Messages.instant(span.getFrom().getTime());
    }

    static Instant end(CoveredSpan span) {
        return Messages.instant(span.getTo().getTime());
    }
}
