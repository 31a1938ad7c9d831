package dev.tailrace.service.snapshot;

import com.google.common.collect.Iterables;
import dev.tailrace.service.catalog.Catalog;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.catalog.Table;
import dev.tailrace.service.encoding.EncodedChange;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.feed.Delivery;
import dev.tailrace.service.feed.Feed;
import dev.tailrace.service.feed.LogFeed;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.position.Cursor;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.position.Position;
import dev.tailrace.service.selection.Gaps;
import dev.tailrace.service.source.Fence;
import dev.tailrace.service.source.Source;
import dev.tailrace.service.view.TableView;
import dev.tailrace.service.view.Views;
import dev.tailrace.v1.Batch;
import dev.tailrace.v1.SnapshotPhase;
import dev.tailrace.v1.SnapshotProgress;
import dev.tailrace.v1.TableSelection;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Copies tables in chunks between the transactions of a log feed. A chunk is never older than the stream, and every
 * later change follows it, so the copy converges. After each chunk the stream catches up with the head, so a long copy
 * never outlives retention.
 */
public final class SnapshotFeed implements Feed {
    private static final Duration FENCE_POLL = Duration.ofMillis(500);

    private final Source source;
    private final LogFeed log;
    private final ChunkReader reader;
    private final boolean endsWhenConsistent;
    private Position.Copying state;
    private Lsn streamTarget;
    private @Nullable Chunk chunk;
    private final Fence fence;
    private Optional<Lsn> consistentAt = Optional.empty();
    private long fencePolledAt;
    private boolean consistent;
    private boolean announced;

    /** The state's waiting tables must be paused in the log's coverage. */
    public SnapshotFeed(Source source, LogFeed log, Position.Copying state, boolean endsWhenConsistent) {
        this.source = source;
        this.log = log;
        this.state = state;
        this.endsWhenConsistent = endsWhenConsistent;
        reader = new ChunkReader(source);
        fence = new Fence(source, Optional.empty());
        streamTarget = source.tailer().head().lsn();
        fencePolledAt = source.loop().nanos() - FENCE_POLL.toNanos();
    }

    /** Refuses at once, rather than when its turn comes, a table that cannot be copied. */
    public Uni<Void> validate(Catalog catalog) {
        Map<Instance, TableSelection> instances = new HashMap<>();
        for (int id : Iterables.concat(state.waiting(), state.copying())) {
            Table table = catalog.table(id)
                    .orElseThrow(() -> Gaps.unnamed(log.cursor().lsn()));
            instances.put(table.instanceAt(streamTarget), log.coverage().filters(catalog, id));
        }
        return source.loop()
                .offload(() -> log.coverage().selection().noViews().of(instances))
                .invoke(views -> views.all().forEach(TableView::requireCopyable))
                .chain(() -> source.read(session -> reader.requireFork(session, state)))
                .replaceWithVoid();
    }

    @Override
    public Uni<Delivery> next(int bytes) {
        if (consistent) {
            return log.next(bytes);
        }
        if (chunk != null) {
            return Steps.just(deliver(chunk, bytes));
        }
        Cursor cursor = log.cursor();
        if (!cursor.at().isTransactionEnd() || streamTarget.isAfter(cursor.lsn())) {
            return stream(bytes);
        }
        if (!state.waiting().isEmpty()) {
            return begin(bytes);
        }
        if (!state.copying().isEmpty()) {
            return readChunk(cursor).map(read -> deliver(read, bytes));
        }
        if (consistentAt.isPresent()) {
            return Steps.just(Delivery.progress(() -> consistent = true));
        }
        return source.loop().since(fencePolledAt).compareTo(FENCE_POLL) < 0 ? stream(bytes) : pollFence();
    }

    private Uni<Delivery> stream(int bytes) {
        return log.next(bytes, Optional.of(FENCE_POLL))
                .map(from -> new Delivery(
                        from.cleared(),
                        from.ddl(),
                        from.changes(),
                        from.views(),
                        from.context().map(context -> context.with(state)),
                        from.advance()));
    }

    /** Clears the waiting tables, and follows their changes from here on. */
    private Uni<Delivery> begin(int bytes) {
        record Facts(Catalog catalog, Map<Integer, Long> estimates, long fork) {}
        return source.readChecked((session, catalog) -> session.estimateRows()
                        .chain(estimates ->
                                reader.requireFork(session, state).map(fork -> new Facts(catalog, estimates, fork))))
                .chain(facts -> {
                    Lsn lsn = log.cursor().lsn();
                    log.coverage().check(facts.catalog(), lsn);
                    log.coverage().checkPaused(facts.catalog(), lsn);
                    List<Table> tables = state.waiting().stream()
                            .map(id -> facts.catalog().table(id).orElseThrow(() -> Gaps.unnamed(lsn)))
                            .toList();
                    for (Table table : tables) {
                        if (table.hidden()) {
                            // Its name is not known, so its copy could not be cleared.
                            table.instanceAt(lsn).requireReadable();
                        }
                        if (!table.isWhole() && !table.covers(lsn)) {
                            // Cleanup has overtaken the stream, which must get to the new mark first.
                            streamTarget = table.start();
                            return stream(bytes);
                        }
                    }
                    long estimate = tables.stream()
                            .mapToLong(table -> facts.estimates().getOrDefault(table.id(), 0L))
                            .sum();
                    List<String> names = log.coverage().selection().isPartitioned()
                            ? List.of()
                            : tables.stream()
                                    .map(table -> table.name().toString())
                                    .toList();
                    return Steps.just(new Delivery(names, List.of(), List.of(), Views.NONE, Optional.empty(), () -> {
                        log.coverage().setPaused(List.of());
                        log.retable(facts.catalog());
                        state = state.begun(estimate, facts.fork());
                    }));
                });
    }

    private Uni<Chunk> readChunk(Cursor cursor) {
        return reader.read(state, cursor, log.coverage())
                // A table that stays locked must not hold the stream as well.
                .onFailure(TailraceException::isOutage)
                .invoke(() -> streamTarget = source.tailer().head().lsn())
                .chain(read -> log.prove(read.catalog(), cursor.lsn())
                        .chain(views -> {
                            views.get(read.instance()).requireCopyable();
                            return views.arePlain()
                                    ? Steps.just(ChunkReader.encode(read, cursor, views))
                                    : source.loop().offload(() -> ChunkReader.encode(read, cursor, views));
                        })
                        .invoke(encoded -> {
                            state = state.orderedBy(read.keyColumns());
                            chunk = encoded;
                        }));
    }

    private Delivery deliver(Chunk from, int bytes) {
        List<EncodedChange> rows = from.peek(bytes);
        return new Delivery(List.of(), List.of(), rows, from.views(), position().map(Position::context), () -> {
            state = from.advance(state, rows.size());
            if (from.isSent()) {
                chunk = null;
                streamTarget = source.tailer().head().lsn();
            }
        });
    }

    private Uni<Delivery> pollFence() {
        return source.readChecked((session, catalog) -> fence.poll(session)
                        .call(() -> reader.requireFork(session, state))
                        .invoke(() -> log.coverage().check(catalog, log.cursor().lsn())))
                .invoke(past -> {
                    fencePolledAt = source.loop().nanos();
                    consistentAt = past;
                    streamTarget = past.orElse(streamTarget);
                })
                .replaceWith(Delivery.EMPTY);
    }

    @Override
    public Optional<Position> position() {
        return log.position()
                .map(at -> consistent ? at : new Position(at.context().with(state), at.cursor()));
    }

    @Override
    public void describe(Batch.Builder batch) {
        log.describe(batch);
        if (announced) {
            return;
        }
        announced = consistent;
        SnapshotPhase unfinished = state.waiting().isEmpty() && state.copying().isEmpty()
                ? SnapshotPhase.SNAPSHOT_PHASE_COPIED
                : SnapshotPhase.SNAPSHOT_PHASE_COPYING;
        batch.setCaughtUp(consistent && batch.getCaughtUp())
                .setSnapshot(SnapshotProgress.newBuilder()
                        .setPhase(consistent ? SnapshotPhase.SNAPSHOT_PHASE_CONSISTENT : unfinished)
                        .setRowsDone(state.rows())
                        .setEstimatedRows(Math.max(state.rows(), state.estimate())));
    }

    @Override
    public boolean isFinished() {
        return consistent && endsWhenConsistent;
    }

    @Override
    public Uni<Void> recover() {
        chunk = null;
        return log.recover();
    }

    @Override
    public void close() {
        log.close();
    }
}
