package dev.tailrace.service.archive;

import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.catalog.NamePattern;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.records.Entry;
import dev.tailrace.service.records.EntryReader;
import dev.tailrace.service.records.RowKeys;
import dev.tailrace.service.source.Source;
import dev.tailrace.service.sql.SqlSession;
import dev.tailrace.service.subscription.Limits;
import dev.tailrace.service.subscription.Subscription;
import dev.tailrace.v1.Start;
import dev.tailrace.v1.SubscribeRequest;
import dev.tailrace.v1.TableSchema;
import dev.tailrace.v1.TableSelection;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Feeds one table's changes into the archive from an ordinary subscription. Changes, coverage and position commit
 * together. It runs on the state database's loop.
 */
final class TableArchiver {
    private final Source source;
    private final Writes writes;
    private final Limits limits;
    private final Instance newest;
    private final ArchiveRule rule;
    private final Optional<String> changedBy;
    private final KeptColumns columns;
    private final TableFeed feed;
    private Optional<Span> span = Optional.empty();
    private boolean begun;
    private boolean piecesWait;
    private long savedAt;
    private long framesStored;

    /** A step, and all of it that can be worked out before its turn. */
    private record Ready(TableFeed.Step step, RowKeys keys, TableSchema schema, List<ArchiveRows.Prepared> rows) {}

    /** Ends a run ahead of a capture instance whose key its subscription lacks. */
    private static final class NewKey extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    TableArchiver(
            Source source,
            Writes writes,
            Limits limits,
            Instance newest,
            ArchiveRule rule,
            Optional<String> changedBy) {
        this.source = source;
        this.writes = writes;
        this.limits = limits;
        this.newest = newest;
        this.rule = rule;
        this.changedBy = changedBy;
        columns = new KeptColumns(
                rule,
                changedBy,
                Stream.concat(
                        Stream.of(newest),
                        source.lastCatalog().flatMap(catalog -> catalog.table(newest.tableId())).stream()
                                .flatMap(table -> table.captures().stream())
                                .map(capture -> capture.instance())));
        feed = new TableFeed(source, RowKeys.of(source.name(), newest), this::subscribe);
        savedAt = writes.loop().nanos();
    }

    /** Runs until it fails, or the table gets a new key. Another then goes on from what is stored. */
    Uni<Void> run() {
        AtomicLong frames = new AtomicLong();
        // It queues as frames do, and so comes after any that an earlier run has left on their way.
        return writes.inTurn(
                        () -> RowKeys.of(source.name(), newest),
                        keys -> writes.run(sql -> LargeValues.discard(sql, keys).chain(() -> Spans.ofTable(sql, keys))))
                .invoke(() -> columns.requireIn(newest))
                .onItem()
                .transformToMulti(spans -> {
                    span = spans.stream().reduce((older, newer) -> newer);
                    return span.map(feed::after).orElseGet(feed::fromEarliest);
                })
                .onItem()
                .transformToUni(frame -> take(frame, frames.getAndIncrement()))
                .merge(2)
                .onItem()
                .ignoreAsUni()
                .onFailure(NewKey.class)
                .recoverWithNull();
    }

    /** A frame can be on its way when the one before it fails. To store it then would skip changes. */
    private Uni<Long> take(TableFeed.Frame frame, long number) {
        return writes.inTurn(
                () -> prepare(frame),
                job -> number != framesStored
                        ? Steps.just(framesStored)
                        : job.get().map(_ -> ++framesStored));
    }

    /** Returns what stores the frame. */
    private Supplier<Uni<Void>> prepare(TableFeed.Frame frame) {
        Optional<Ready> ready = feed.read(frame).map(this::prepare);
        Optional<EntryReader.Piece> piece = feed.overflow();
        return () -> ready.map(this::store).or(() -> piece.map(this::store)).orElse(Steps.done());
    }

    private Uni<Void> store(EntryReader.Piece piece) {
        piecesWait = true;
        return writes.run(sql -> LargeValues.add(sql, RowKeys.of(source.name(), newest), piece));
    }

    private Multi<byte[]> subscribe(Start start) {
        TableSelection.Builder table =
                TableSelection.newBuilder().setTable(newest.table().toString());
        if (!rule.operations().equals(ArchiveRule.EVERY_OPERATION)) {
            table.addAllOperations(rule.operations());
        }
        return new Subscription(
                        source,
                        SubscribeRequest.newBuilder()
                                .setSource(source.name())
                                .addTables(table)
                                .setStart(start)
                                .build(),
                        columns,
                        limits)
                .asRecorded()
                .messages();
    }

    private Uni<Void> store(Ready ready) {
        TableFeed.Step step = ready.step();
        RowKeys keys = ready.keys();
        TableSchema schema = ready.schema();
        List<String> leftOut = columns.leftOut(step.instance());
        String position = step.progress().getPosition();
        boolean first = !begun;
        begun = true;
        if (first && (span.isEmpty() || !feed.gap().isEmpty())) {
            return save(feed.reached(step)
                    .chain(start -> writes.run(
                            sql -> Spans.open(sql, keys, schema, leftOut, rule, start, position, feed.gap()))));
        }
        Span last = span.orElseThrow();
        boolean same = last.isUnder(schema, leftOut, keys, rule);
        if (same && step.entries().isEmpty() && (position.equals(last.position()) || !writes.isDue(savedAt))) {
            return Steps.done();
        }
        Uni<Span> into = same
                ? Steps.just(last)
                : (keys.instance().equals(last.keys().instance()) ? Steps.just(last.to()) : feed.entered(step))
                        .map(boundary -> last.reaching(boundary, last.position()))
                        .chain(closed -> writes.run(sql -> Spans.advance(sql, closed)
                                .chain(() -> Spans.open(
                                        sql, keys, schema, leftOut, rule, closed.to(), closed.position(), ""))));
        boolean endsPieces = piecesWait && !step.entries().isEmpty();
        piecesWait &= !endsPieces;
        return save(into.chain(open -> feed.reached(step).map(mark -> open.reaching(mark, position)))
                .call(reached -> writes.run(sql -> Spans.advance(sql, reached)
                        .chain(() -> insert(sql, reached, ready.rows()))
                        .call(() -> endsPieces ? LargeValues.discard(sql, keys) : Steps.done()))));
    }

    private Uni<Void> save(Uni<Span> work) {
        return work.invoke(saved -> {
                    span = Optional.of(saved);
                    savedAt = writes.loop().nanos();
                })
                .replaceWithVoid();
    }

    /** Runs on another thread, beside {@link #store}. */
    private Ready prepare(TableFeed.Step step) {
        if (!columns.suit(step.instance())) {
            throw new NewKey();
        }
        RowKeys keys = RowKeys.of(source.name(), step.instance());
        // A batch has one schema for a table, since it is cut from one segment.
        TableSchema schema =
                step.entries().stream().findFirst().map(Entry::schema).orElseGet(() -> columns.schema(step.instance()));
        Set<Integer> kept = new HashSet<>(schema.getKeyList());
        IntStream.range(0, schema.getColumnsCount())
                .filter(column -> changedBy
                        .map(NamePattern::unquote)
                        .filter(schema.getColumns(column).getName()::equalsIgnoreCase)
                        .isPresent())
                .forEach(kept::add);
        Optional<Set<Integer>> alwaysKept = Optional.of(kept).filter(any -> rule.onlyChanged());
        return new Ready(step, keys, schema, ArchiveRows.prepare(step.entries(), schema, keys, alwaysKept));
    }

    /** The lease's row is locked by now, so an erasure is either seen here or waits for this transaction. */
    private static Uni<Void> insert(SqlSession sql, Span into, List<ArchiveRows.Prepared> rows) {
        return rows.stream()
                .map(ArchiveRows.Prepared::committed)
                .min(Comparator.naturalOrder())
                .map(oldest -> Erasures.since(sql, into.keys(), oldest)
                        .chain(erasures -> ArchiveRows.insert(
                                sql,
                                into,
                                rows.stream()
                                        .filter(row -> !erasures.hide(row.keyHash(), row.committed()))
                                        .toList())))
                .orElse(Steps.done());
    }
}
