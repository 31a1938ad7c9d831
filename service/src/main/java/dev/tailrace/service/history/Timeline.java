package dev.tailrace.service.history;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_KEY_REQUIRED;
import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import dev.tailrace.service.archive.ArchiveRows;
import dev.tailrace.service.archive.Erasures;
import dev.tailrace.service.archive.Span;
import dev.tailrace.service.archive.Spans;
import dev.tailrace.service.encoding.Messages;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.records.Entry;
import dev.tailrace.service.state.StateDatabase;
import dev.tailrace.v1.CoveredSpan;
import dev.tailrace.v1.HistoryCoverage;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/**
 * One pass over a table's past: the archive's spans as far as its position, then the change tables from that position.
 * Nothing can fall between the two, or be in both. Its parts come one at a time.
 */
final class Timeline {
    private static final Instant BEGINNING = Instant.parse("1900-01-01T00:00:00Z");
    private static final Instant END = Instant.parse("9999-01-01T00:00:00Z");

    private final Subject subject;
    private final StateDatabase state;
    private final Recent recent;
    private final Optional<ByteString> key;
    private final Optional<Instant> from;
    private final Optional<Instant> until;
    private final List<Span> spans;
    private Erasures erasures = Erasures.NONE;
    private boolean purgedMeanwhile;

    /**
     * Some changes, or none. The first part of each span describes it, though its end may not be known yet.
     *
     * @param archive the span that has the entries' large values. Those of the change tables are not to be had
     */
    record Part(Optional<CoveredSpan> begins, List<Entry> entries, Optional<Span> archive) {
        Part(Optional<CoveredSpan> begins, List<Entry> entries) {
            this(begins, entries, Optional.empty());
        }
    }

    Timeline(
            Subject subject,
            StateDatabase state,
            Recent recent,
            Optional<ByteString> key,
            Optional<Instant> from,
            Optional<Instant> until) {
        this.subject = subject;
        this.state = state;
        this.recent = recent;
        this.key = key;
        this.from = from.map(Timeline::clamp);
        this.until = until.map(Timeline::clamp);
        spans = subject.spans().stream()
                .filter(span -> !span.from().time().isAfter(span.to().time()))
                .filter(span -> key.isEmpty() || subject.findsRowsIn(span))
                .toList();
    }

    private static Instant clamp(Instant time) {
        return time.isBefore(BEGINNING) ? BEGINNING : time.isAfter(END) ? END : time;
    }

    /** Waits a little for capture, if it has yet to get to the time that the answer needs. */
    Multi<Part> read(Optional<Instant> needed) {
        return readErasures()
                .onItem()
                .transformToMulti(_ -> Multi.createFrom().range(0, spans.size() + 1))
                .onItem()
                .transformToMultiAndConcatenate(
                        index -> index < spans.size() ? archived(spans.get(index)) : recent.read(from, until, needed))
                .map(part -> new Part(
                        part.begins(),
                        part.entries().stream().filter(this::isAsked).toList(),
                        part.archive()));
    }

    private Uni<Erasures> readErasures() {
        return !state.isConfigured()
                ? Steps.just(erasures)
                : state.run(sql -> key.map(hash -> Erasures.ofKey(sql, subject.keys(), hash))
                                .orElseGet(() -> Erasures.since(sql, subject.keys(), from.orElse(BEGINNING))))
                        .invoke(read -> erasures = read);
    }

    private boolean isAsked(Entry entry) {
        if (from.filter(entry.committed()::isBefore).isPresent()
                || until.filter(end -> !entry.committed().isBefore(end)).isPresent()) {
            return false;
        }
        if (key.isEmpty() && erasures.through().isEmpty()) {
            return true;
        }
        Optional<ByteString> hash = subject.keyOf(entry);
        if (key.isPresent() && hash.isEmpty()) {
            throw TailraceException.ofTable(
                    ERROR_REASON_KEY_REQUIRED,
                    subject.name(),
                    "The older capture instance of " + subject.name()
                            + " lacks its key. Ask for a later time, or for the whole table.");
        }
        return (key.isEmpty() || key.equals(hash))
                && hash.filter(row -> erasures.hide(row, entry.committed())).isEmpty();
    }

    private Multi<Part> archived(Span span) {
        Optional<ByteString> indexed = key.filter(hash -> span.isKeyedLike(subject.schema(), subject.keys()));
        Uni<Optional<ArchiveRows.Range>> range = indexed.isPresent() || (from.isEmpty() && until.isEmpty())
                ? Steps.just(Optional.of(ArchiveRows.Range.of(span)))
                : state.run(sql -> ArchiveRows.between(sql, span, from.orElse(BEGINNING), until.orElse(END)));
        Multi<Part> parts = range.onItem()
                .transformToMulti(found -> found.map(all -> pages(span, all, indexed))
                        .orElse(Multi.createFrom().empty()))
                .map(page -> new Part(
                        Optional.empty(),
                        page.stream()
                                .filter(entry -> !span.purged()
                                        || !entry.committed()
                                                .isBefore(span.from().time()))
                                .toList(),
                        Optional.of(span)));
        return Multi.createBy()
                .concatenating()
                .streams(List.of(
                        Multi.createFrom().item(new Part(Optional.of(subject.describe(span)), List.of())), parts));
    }

    private Multi<List<Entry>> pages(Span span, ArchiveRows.Range all, Optional<ByteString> indexed) {
        return Multi.createBy()
                .repeating()
                .uni(
                        () -> new AtomicReference<>(all.after()),
                        after -> state.run(sql -> ArchiveRows.page(
                                        sql,
                                        span,
                                        new ArchiveRows.Range(requireNonNull(after.get()), all.through()),
                                        indexed))
                                .invoke(page -> page.stream()
                                        .reduce((first, second) -> second)
                                        .ifPresent(last -> after.set(last.at()))))
                .until(List::isEmpty);
    }

    /** Call it after {@link #read}. Spans and erasures are read again, since either may have taken changes meanwhile. */
    Uni<HistoryCoverage> coverage(List<String> columns) {
        Uni<List<Span>> current =
                spans.isEmpty() ? Steps.just(List.of()) : state.run(sql -> Spans.ofTable(sql, subject.keys()));
        return current.call(this::readErasures).map(now -> {
            List<CoveredSpan> covered = new ArrayList<>();
            for (Span span : spans) {
                Optional<Span.Mark> start = now.stream()
                        .filter(same -> same.id() == span.id())
                        .findFirst()
                        .map(Span::from);
                purgedMeanwhile |= !start.equals(Optional.of(span.from()));
                start.ifPresent(mark -> covered.add(
                        subject.describe(span).toBuilder().setFrom(mark.point()).build()));
            }
            covered.addAll(recent.spans());
            HistoryCoverage.Builder coverage = subject.coverage(covered, columns, from, until)
                    .setErasedRows(erasures.through().size());
            key.map(erasures.through()::get).map(Messages::timestamp).ifPresent(coverage::setErasedThrough);
            return coverage.build();
        });
    }

    /** Whether {@link #coverage} found that a purge ran beside this pass. */
    boolean wasPurgedMeanwhile() {
        return purgedMeanwhile;
    }
}
