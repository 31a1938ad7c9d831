package dev.tailrace.service.archive;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_HISTORY_DIVERGED;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_POSITION_EXPIRED;

import com.google.protobuf.Empty;
import dev.tailrace.service.catalog.Grants;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.catalog.TableName;
import dev.tailrace.service.encoding.Messages;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.position.PositionFormat;
import dev.tailrace.service.records.Entry;
import dev.tailrace.service.records.EntryReader;
import dev.tailrace.service.records.RowKeys;
import dev.tailrace.service.segment.AnchorLost;
import dev.tailrace.service.source.Lookups;
import dev.tailrace.service.source.Source;
import dev.tailrace.service.sql.SqlSession;
import dev.tailrace.service.state.StateDatabase;
import dev.tailrace.service.subscription.Limits;
import dev.tailrace.service.subscription.Subscription;
import dev.tailrace.service.view.Scope;
import dev.tailrace.v1.ErrorReason;
import dev.tailrace.v1.Start;
import dev.tailrace.v1.SubscribeRequest;
import dev.tailrace.v1.TableSchema;
import dev.tailrace.v1.TableSelection;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Feeds one table's changes into the archive from an ordinary subscription. Changes, coverage and position commit
 * together. It runs on the state database's loop.
 */
final class TableArchiver {
    /** How often a position is stored while the table is quiet. */
    private static final Duration IDLE_SAVE = Duration.ofSeconds(10);

    /** Runs work on the state database: in a transaction, and only while this replica holds the lease. */
    interface Fenced {
        <T> Uni<T> run(Function<SqlSession, Uni<T>> work);
    }

    private final Source source;
    private final StateDatabase state;
    private final Limits limits;
    private final Fenced fenced;
    private final Instance instance;
    private final ArchiveRule rule;
    private final Optional<String> changedBy;
    private final RowKeys keys;
    private Optional<Span> span = Optional.empty();
    private String gap = "";
    private long savedAt;

    TableArchiver(
            Source source,
            StateDatabase state,
            Limits limits,
            Fenced fenced,
            Instance instance,
            ArchiveRule rule,
            Optional<String> changedBy) {
        this.source = source;
        this.state = state;
        this.limits = limits;
        this.fenced = fenced;
        this.instance = instance;
        this.rule = rule;
        this.changedBy = changedBy;
        keys = RowKeys.of(source.name(), instance);
        savedAt = state.loop().nanos() - IDLE_SAVE.toNanos();
    }

    /** Ends when the table is renamed, and fails on trouble that is not a gap. */
    Uni<Void> run() {
        return state.run(sql -> Spans.ofTable(sql, keys)).chain(spans -> {
            span = spans.stream().reduce((older, newer) -> newer);
            return span.map(last -> follow(Start.newBuilder().setPosition(last.position()))
                            .onFailure(TailraceException::isGap)
                            .recoverWithUni(this::goOnAfter))
                    .orElseGet(this::fromEarliest);
        });
    }

    /** After a restore the log repeats what is archived, so the archive goes on from its own last time if it can. */
    private Uni<Void> goOnAfter(Throwable failure) {
        ErrorReason reason = ((TailraceException) failure).reason();
        gap = switch (reason) {
            case ERROR_REASON_POSITION_EXPIRED -> "Cleanup removed changes before they were archived.";
            case ERROR_REASON_HISTORY_DIVERGED ->
                "The database was restored, which undid some of the changes before this.";
            default -> "The table was not captured for a time.";
        };
        Instant next = span.orElseThrow().to().time().plusMillis(1);
        return follow(Start.newBuilder().setTime(Messages.timestamp(next)))
                .onFailure(again -> TailraceException.isGap(again) && !gap.isEmpty())
                .recoverWithUni(this::fromEarliest);
    }

    private Uni<Void> fromEarliest() {
        return follow(Start.newBuilder().setEarliest(Empty.getDefaultInstance()));
    }

    private Uni<Void> follow(Start.Builder start) {
        SubscribeRequest request = SubscribeRequest.newBuilder()
                .setSource(source.name())
                .addTables(TableSelection.newBuilder()
                        .setTable(keys.table())
                        .addAllColumns(
                                rule.columns().isEmpty()
                                        ? List.of()
                                        : columns().stream()
                                                .map(index -> TableName.quote(instance.columns()
                                                        .get(index)
                                                        .name()))
                                                .toList())
                        .addAllOperations(
                                rule.operations().size() < ArchiveRule.EVERY_OPERATION.size()
                                        ? rule.operations()
                                        : List.of()))
                .setStart(start)
                .build();
        EntryReader reader = new EntryReader();
        return Subscription.open(source, request, limits)
                .onItem()
                .transformToUniAndConcatenate(frame -> state.loop().offload(() -> reader.read(frame)))
                .filter(read -> read.filter(
                                batch -> !batch.progress().getPosition().isEmpty())
                        .isPresent())
                .map(Optional::orElseThrow)
                .select()
                .first(read -> read.entries().stream()
                        .allMatch(entry -> entry.schema().getQualifiedName().equals(keys.table())))
                .call(this::store)
                .onItem()
                .ignoreAsUni()
                .emitOn(state.loop()::execute);
    }

    /** The key and the changed-by column are kept whatever the rule says. */
    private List<Integer> columns() {
        Scope scope = new Scope(instance, Grants.ALL);
        if (rule.columns().isEmpty()) {
            return scope.columns();
        }
        return Stream.concat(
                        instance.shape().key().stream(),
                        Stream.concat(rule.columns().stream(), changedBy.stream())
                                .map(scope::indexOf))
                .distinct()
                .sorted()
                .toList();
    }

    private Uni<Void> store(EntryReader.Read read) {
        String position = read.progress().getPosition();
        if (span.isEmpty() || !gap.isEmpty()) {
            return begin(position);
        }
        Span open = span.get();
        if (read.entries().isEmpty()
                && (position.equals(open.position())
                        || state.loop().since(savedAt).compareTo(IDLE_SAVE) < 0)) {
            return Steps.done();
        }
        // A batch has one schema for a table, since it is cut from one segment.
        TableSchema schema =
                read.entries().stream().findFirst().map(Entry::schema).orElse(open.schema());
        return state.loop()
                .offload(() -> prepare(read.entries(), schema))
                .chain(rows -> fenced.run(sql -> (open.isUnder(schema, rule)
                                ? Steps.just(open)
                                : Spans.open(sql, keys, schema, rule, open.to(), open.position(), ""))
                        .map(current -> current.reaching(current.to().after(read), position))
                        .call(reached -> Spans.advance(sql, reached))
                        .call(reached -> insert(sql, reached, rows))))
                .invoke(this::saved)
                .replaceWithVoid();
    }

    /** The first batch that has a position is a heartbeat at the stream's start. */
    private Uni<Void> begin(String position) {
        Lsn lsn = PositionFormat.parse(position).cursor().lsn();
        TableSchema schema = new Scope(instance, Grants.ALL)
                .schema(columns()).toBuilder().clearId().build();
        return source.loop()
                .call(() -> Lookups.commitAt(source, lsn))
                .map(commit -> Span.Mark.of(commit.orElseThrow(AnchorLost::new)))
                .chain(mark -> fenced.run(sql -> Spans.open(sql, keys, schema, rule, mark, position, gap)))
                .invoke(opened -> {
                    span = Optional.of(opened);
                    gap = "";
                })
                .replaceWithVoid();
    }

    private void saved(Span reached) {
        span = Optional.of(reached);
        savedAt = state.loop().nanos();
    }

    private List<ArchiveRows.Prepared> prepare(List<Entry> entries, TableSchema schema) {
        Set<Integer> kept = new HashSet<>(schema.getKeyList());
        IntStream.range(0, schema.getColumnsCount())
                .filter(column -> changedBy
                        .filter(schema.getColumns(column).getName()::equalsIgnoreCase)
                        .isPresent())
                .forEach(kept::add);
        Optional<Set<Integer>> alwaysKept = Optional.of(kept).filter(any -> rule.onlyChanged());
        return entries.stream()
                .map(entry -> ArchiveRows.Prepared.of(entry, keys, alwaysKept))
                .toList();
    }

    /** The span's row is locked by now, so an erasure is either seen here or waits for this transaction. */
    private Uni<Void> insert(SqlSession sql, Span into, List<ArchiveRows.Prepared> rows) {
        return rows.stream()
                .map(ArchiveRows.Prepared::committed)
                .min(Comparator.naturalOrder())
                .map(oldest -> Erasures.since(sql, keys, oldest)
                        .chain(erasures -> ArchiveRows.insert(
                                sql,
                                into,
                                rows.stream()
                                        .filter(row -> !erasures.hide(row.keyHash(), row.committed()))
                                        .toList())))
                .orElse(Steps.done());
    }
}
