package dev.tailrace.service.archive;

import dev.tailrace.service.catalog.Grants;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.catalog.NamePattern;
import dev.tailrace.service.catalog.TableName;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.records.Entry;
import dev.tailrace.service.records.RowKeys;
import dev.tailrace.service.source.Source;
import dev.tailrace.service.sql.SqlSession;
import dev.tailrace.service.subscription.Limits;
import dev.tailrace.service.subscription.Subscription;
import dev.tailrace.service.view.Scope;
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
    private final TableFeed feed;
    private Optional<Span> span = Optional.empty();
    private boolean begun;
    private long savedAt;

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
        feed = new TableFeed(source, RowKeys.of(source.name(), newest), this::subscribe);
        savedAt = writes.loop().nanos();
    }

    /** Runs until it fails. Another then goes on from what is stored. */
    Uni<Void> run() {
        return writes.inTurn(() -> writes.run(sql -> Spans.ofTable(sql, RowKeys.of(source.name(), newest))))
                .onItem()
                .transformToMulti(spans -> {
                    span = spans.stream().reduce((older, newer) -> newer);
                    return span.map(feed::after).orElseGet(feed::fromEarliest);
                })
                .call(frame -> writes.inTurn(() -> writes.loop()
                        .offload(() -> feed.read(frame))
                        .chain(step -> step.map(this::store).orElse(Steps.done()))))
                .onItem()
                .ignoreAsUni();
    }

    private Multi<byte[]> subscribe(Start start) {
        TableSelection.Builder table =
                TableSelection.newBuilder().setTable(newest.table().toString());
        if (!rule.columns().isEmpty()) {
            columns(newest)
                    .forEach(index -> table.addColumns(
                            TableName.quote(newest.columns().get(index).name())));
        }
        if (!rule.operations().equals(ArchiveRule.EVERY_OPERATION)) {
            table.addAllOperations(rule.operations());
        }
        return Subscription.open(
                source,
                SubscribeRequest.newBuilder()
                        .setSource(source.name())
                        .addTables(table)
                        .setStart(start)
                        .build(),
                limits);
    }

    /** The key and the changed-by column are kept whatever the rule says. */
    private List<Integer> columns(Instance instance) {
        Scope scope = new Scope(instance, Grants.ALL);
        if (rule.columns().isEmpty()) {
            return scope.columns();
        }
        Stream<String> key = newest.shape().key().stream()
                .map(index -> TableName.quote(newest.columns().get(index).name()));
        return Stream.concat(key, Stream.concat(rule.columns().stream(), changedBy.stream()))
                .map(scope::indexOf)
                .distinct()
                .sorted()
                .toList();
    }

    private Uni<Void> store(TableFeed.Step step) {
        RowKeys keys = RowKeys.of(source.name(), step.instance());
        // A batch has one schema for a table, since it is cut from one segment.
        TableSchema schema = step.entries().stream()
                .findFirst()
                .map(Entry::schema)
                .orElseGet(() -> new Scope(step.instance(), Grants.ALL)
                        .schema(columns(step.instance())).toBuilder().clearId().build());
        String position = step.progress().getPosition();
        boolean first = !begun;
        begun = true;
        if (first && (span.isEmpty() || !feed.gap().isEmpty())) {
            return save(feed.reached(step)
                    .chain(start ->
                            writes.run(sql -> Spans.open(sql, keys, schema, rule, start, position, feed.gap()))));
        }
        Span last = span.orElseThrow();
        boolean same = last.isUnder(schema, keys, rule);
        if (same && step.entries().isEmpty() && (position.equals(last.position()) || !writes.isDue(savedAt))) {
            return Steps.done();
        }
        Uni<Span> into = same
                ? Steps.just(last)
                : (keys.instance().equals(last.keys().instance()) ? Steps.just(last.to()) : feed.entered(step))
                        .map(boundary -> last.reaching(boundary, last.position()))
                        .chain(closed -> writes.run(sql -> Spans.advance(sql, closed)
                                .chain(() -> Spans.open(sql, keys, schema, rule, closed.to(), closed.position(), ""))));
        return save(into.chain(open -> feed.reached(step).map(mark -> open.reaching(mark, position)))
                .call(reached -> writes.loop()
                        .call(() -> writes.loop().offload(() -> prepare(step.entries(), reached)))
                        .chain(rows -> writes.run(
                                sql -> Spans.advance(sql, reached).chain(() -> insert(sql, reached, rows))))));
    }

    private Uni<Void> save(Uni<Span> work) {
        return work.invoke(saved -> {
                    span = Optional.of(saved);
                    savedAt = writes.loop().nanos();
                })
                .replaceWithVoid();
    }

    private List<ArchiveRows.Prepared> prepare(List<Entry> entries, Span into) {
        TableSchema schema = into.schema();
        Set<Integer> kept = new HashSet<>(schema.getKeyList());
        IntStream.range(0, schema.getColumnsCount())
                .filter(column -> changedBy
                        .map(NamePattern::unquote)
                        .filter(schema.getColumns(column).getName()::equalsIgnoreCase)
                        .isPresent())
                .forEach(kept::add);
        Optional<Set<Integer>> alwaysKept = Optional.of(kept).filter(any -> rule.onlyChanged());
        return entries.stream()
                .map(entry -> ArchiveRows.Prepared.of(entry, into.keys(), alwaysKept))
                .toList();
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
