package dev.tailrace.service.history;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import com.google.protobuf.Empty;
import dev.tailrace.service.archive.ArchiveRows;
import dev.tailrace.service.archive.ArchiveRule;
import dev.tailrace.service.archive.Erasures;
import dev.tailrace.service.archive.Span;
import dev.tailrace.service.archive.Spans;
import dev.tailrace.service.catalog.TableName;
import dev.tailrace.service.encoding.Messages;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.position.Cursor;
import dev.tailrace.service.position.PositionFormat;
import dev.tailrace.service.records.Entry;
import dev.tailrace.service.records.EntryReader;
import dev.tailrace.service.source.Lookups;
import dev.tailrace.service.source.Source;
import dev.tailrace.service.state.StateDatabase;
import dev.tailrace.v1.CoveredSpan;
import dev.tailrace.v1.End;
import dev.tailrace.v1.HistoryCoverage;
import dev.tailrace.v1.Start;
import dev.tailrace.v1.SubscribeRequest;
import dev.tailrace.v1.TableSchema;
import dev.tailrace.v1.TableSelection;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * One pass over a table's past: the archive's spans as far as its position, then the change tables from that position.
 * Nothing can fall between the two, or be in both. It runs on the state database's loop.
 */
final class Timeline {
    private static final Instant BEGINNING = Instant.parse("1900-01-01T00:00:00Z");
    private static final Instant END = Instant.parse("9999-01-01T00:00:00Z");

    private final Subject subject;
    private final StateDatabase state;
    private final Function<SubscribeRequest, Multi<byte[]>> subscribe;
    private final Optional<ByteString> key;
    private final Optional<Instant> from;
    private final Optional<Instant> until;
    private Erasures erasures = Erasures.NONE;
    private Optional<Span.Mark> liveFrom = Optional.empty();
    private Optional<Span.Mark> liveTo = Optional.empty();
    private String liveGap = "";

    Timeline(
            Subject subject,
            StateDatabase state,
            Function<SubscribeRequest, Multi<byte[]>> subscribe,
            Optional<ByteString> key,
            Optional<Instant> from,
            Optional<Instant> until) {
        this.subject = subject;
        this.state = state;
        this.subscribe = subscribe;
        this.key = key;
        this.from = from.map(Timeline::clamp);
        this.until = until.map(Timeline::clamp);
    }

    private static Instant clamp(Instant time) {
        return time.isBefore(BEGINNING) ? BEGINNING : time.isAfter(END) ? END : time;
    }

    Multi<List<Entry>> read() {
        List<Span> spans = subject.spans();
        Uni<Erasures> erased = state.isConfigured()
                ? state.run(sql -> Erasures.since(sql, subject.keys(), BEGINNING))
                : Steps.just(Erasures.NONE);
        return erased.invoke(read -> erasures = read)
                .onItem()
                .transformToMulti(ignored -> Multi.createFrom().range(0, spans.size() + 1))
                .onItem()
                .transformToMultiAndConcatenate(index -> (index < spans.size() ? archived(spans.get(index)) : live())
                        .map(entries -> entries.stream().filter(this::isAsked).toList()));
    }

    private boolean isAsked(Entry entry) {
        if (from.filter(entry.committed()::isBefore).isPresent()
                || until.filter(end -> !entry.committed().isBefore(end)).isPresent()) {
            return false;
        }
        if (key.isEmpty() && erasures.through().isEmpty()) {
            return true;
        }
        ByteString hash = subject.keys().hash(entry.key());
        return key.map(hash::equals).orElse(true) && !erasures.hide(hash, entry.committed());
    }

    private Multi<List<Entry>> archived(Span span) {
        Uni<Optional<ArchiveRows.Range>> range = key.isPresent() || (from.isEmpty() && until.isEmpty())
                ? Steps.just(Optional.of(ArchiveRows.Range.of(span)))
                : state.run(sql -> ArchiveRows.between(sql, span, from.orElse(BEGINNING), until.orElse(END)));
        return range.onItem()
                .transformToMulti(found -> found.map(all -> pages(span, all))
                        .orElse(Multi.createFrom().empty()))
                // What is older than the span's start is being purged.
                .map(page -> page.stream()
                        .filter(entry -> !entry.committed().isBefore(span.from().time()))
                        .toList());
    }

    private Multi<List<Entry>> pages(Span span, ArchiveRows.Range all) {
        return Multi.createBy()
                .repeating()
                .uni(
                        () -> new AtomicReference<>(all.after()),
                        after -> state.run(sql -> ArchiveRows.page(
                                        sql,
                                        span,
                                        new ArchiveRows.Range(requireNonNull(after.get()), all.through()),
                                        key))
                                .invoke(page -> page.stream()
                                        .reduce((first, second) -> second)
                                        .ifPresent(last -> after.set(last.at()))))
                .until(List::isEmpty);
    }

    private Multi<List<Entry>> live() {
        Optional<Span> last = subject.spans().stream().reduce((older, newer) -> newer);
        if (!subject.captured()
                || last.filter(span -> until.filter(span.to().time()::isAfter).isPresent())
                        .isPresent()) {
            return Multi.createFrom().empty();
        }
        Start earliest =
                Start.newBuilder().setEarliest(Empty.getDefaultInstance()).build();
        if (last.isEmpty()) {
            return from.map(time ->
                            Start.newBuilder().setTime(Messages.timestamp(time)).build())
                    .map(start -> orIfLost(follow(start), () -> follow(earliest)))
                    .orElseGet(() -> follow(earliest));
        }
        Span span = last.get();
        return orIfLost(follow(Start.newBuilder().setPosition(span.position()).build()), () -> {
            liveGap = "The change tables no longer join up with the archive.";
            // After a restore they also repeat what the archive has.
            return follow(earliest)
                    .map(entries -> entries.stream()
                            .filter(entry -> entry.committed().isAfter(span.to().time()))
                            .toList());
        });
    }

    /** A loss in the middle of a stream stays an error. */
    private Multi<List<Entry>> orIfLost(Multi<List<Entry>> first, Supplier<Multi<List<Entry>>> second) {
        return first.onFailure(failure -> liveFrom.isEmpty() && TailraceException.isGap(failure))
                .recoverWithMulti(ignored -> second.get());
    }

    /** Reads under the caller's grants, but for the key, which erasures need and the projection takes out again. */
    private Multi<List<Entry>> follow(Start start) {
        EntryReader reader = new EntryReader();
        TableSchema schema = subject.schema();
        List<String> readable = IntStream.range(0, schema.getColumnsCount())
                .filter(column -> schema.getKeyList().contains(column)
                        || subject.shows(schema.getColumns(column).getName()))
                .mapToObj(column -> TableName.quote(schema.getColumns(column).getName()))
                .toList();
        SubscribeRequest request = SubscribeRequest.newBuilder()
                .setSource(subject.source().name())
                .addTables(TableSelection.newBuilder()
                        .setTable(subject.keys().table())
                        .addAllColumns(readable.size() < schema.getColumnsCount() ? readable : List.of()))
                .setStart(start)
                .setEnd(End.newBuilder().setCaughtUp(Empty.getDefaultInstance()))
                .build();
        return subscribe
                .apply(request)
                .onItem()
                .transformToUniAndConcatenate(frame -> state.loop().offload(() -> reader.read(frame)))
                .filter(Optional::isPresent)
                .map(Optional::orElseThrow)
                .select()
                .first(read -> liveTo.filter(
                                mark -> until.filter(mark.time()::isAfter).isPresent())
                        .isEmpty())
                .call(read -> track(read, start))
                .map(EntryReader.Read::entries);
    }

    private Uni<Void> track(EntryReader.Read read, Start asked) {
        String position = read.progress().getPosition();
        if (position.isEmpty()) {
            return Steps.done();
        }
        Uni<Optional<Span.Mark>> start = liveFrom.isPresent()
                ? Steps.just(liveFrom)
                : start(PositionFormat.parse(position).cursor(), asked);
        return start.emitOn(state.loop()::execute)
                .invoke(mark -> {
                    liveFrom = mark;
                    liveTo = liveTo.or(() -> mark).map(reached -> reached.after(read));
                })
                .replaceWithVoid();
    }

    private Uni<Optional<Span.Mark>> start(Cursor cursor, Start asked) {
        Optional<Span.Mark> archived =
                subject.spans().stream().reduce((older, newer) -> newer).map(Span::to);
        if (archived.isPresent() && liveGap.isEmpty()) {
            return Steps.just(archived);
        }
        Source source = subject.source();
        return source.loop()
                .call(() -> Lookups.commitAt(source, cursor.lsn())
                        .map(found -> found.filter(commit -> source.lastCatalog().orElseThrow().tables().stream()
                                        .anyMatch(table ->
                                                table.name().equals(subject.name()) && table.covers(commit.lsn())))
                                .map(commit -> asked.hasTime()
                                        ? new Span.Mark(commit.lsn(), Messages.instant(asked.getTime()))
                                        : Span.Mark.of(commit))));
    }

    /** Call it after {@link #read}. The spans are read again, since a purge may have narrowed them meanwhile. */
    Uni<HistoryCoverage> coverage() {
        Uni<List<Span>> current = subject.spans().isEmpty()
                ? Steps.just(List.of())
                : state.run(sql -> Spans.ofTable(sql, subject.keys()));
        return current.map(now -> {
            List<CoveredSpan> spans = new ArrayList<>();
            for (Span span : subject.spans()) {
                Span.Mark start = now.stream()
                        .filter(same -> same.id() == span.id())
                        .findFirst()
                        .map(Span::from)
                        .orElse(new Span.Mark(span.to().lsn(), END));
                spans.add(subject.describe(span).toBuilder()
                        .setFrom(start.point())
                        .build());
            }
            liveFrom.ifPresent(start -> spans.add(subject.describe(subject.schema(), start, liveTo.orElse(start))
                    .addAllOperations(ArchiveRule.EVERY_OPERATION)
                    .setGapBefore(liveGap)
                    .build()));
            HistoryCoverage.Builder coverage = Coverages.of(subject, spans, from, until);
            key.map(erasures.through()::get).map(Messages::timestamp).ifPresent(coverage::setErasedThrough);
            return coverage.build();
        });
    }
}
