package dev.tailrace.service.snapshot;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_SOURCE_UNAVAILABLE;

import dev.tailrace.service.capture.CaptureSession;
import dev.tailrace.service.capture.Page;
import dev.tailrace.service.capture.TableRow;
import dev.tailrace.service.catalog.Catalog;
import dev.tailrace.service.catalog.Grants;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.encoding.ChangeEncoder;
import dev.tailrace.service.encoding.EncodedChange;
import dev.tailrace.service.encoding.Envelope;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.feed.Starts;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.position.Cursor;
import dev.tailrace.service.position.Key;
import dev.tailrace.service.position.Position;
import dev.tailrace.service.segment.AnchorLost;
import dev.tailrace.service.selection.Coverage;
import dev.tailrace.service.selection.Gaps;
import dev.tailrace.service.source.Source;
import dev.tailrace.service.view.Filtered;
import dev.tailrace.service.view.Scope;
import dev.tailrace.service.view.Views;
import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.Optional;

/** Reads the next rows of a snapshot, from a server that is known to be no older than the stream. */
final class ChunkReader {
    /** The rows, and a hash of the key columns that ordered them. */
    record Read(Catalog catalog, Instance instance, int keyColumns, Page<TableRow> page) {}

    private final Source source;

    ChunkReader(Source source) {
        this.source = source;
    }

    Uni<Read> read(Position.Copying state, Cursor cursor, Coverage coverage) {
        return source.readChunk(
                size -> source.readChecked((session, catalog) -> session.head(cursor)
                        .chain(head -> {
                            if (!head.continues()) {
                                throw new AnchorLost();
                            }
                            coverage.check(catalog, cursor.lsn());
                            return read(
                                    session,
                                    catalog,
                                    state,
                                    cursor,
                                    coverage.selection().grants(),
                                    size);
                        })
                        .call(() -> requireFork(session, state))),
                read -> read.page().rows().size());
    }

    private static Uni<Read> read(
            CaptureSession session,
            Catalog catalog,
            Position.Copying state,
            Cursor cursor,
            Grants grants,
            Page.Size size) {
        int id = state.copying().get(0);
        Instance instance =
                catalog.table(id).orElseThrow(() -> Gaps.unnamed(cursor.lsn())).instanceAt(cursor.lsn());
        instance.requireReadable();
        new Scope(instance, grants).requireKey("Snapshots");
        if (instance.shape().retyping()) {
            throw TailraceException.ofTable(
                    ERROR_REASON_SOURCE_UNAVAILABLE,
                    instance.table(),
                    "A column of " + instance.table()
                            + " was retyped. The snapshot waits for the capture job to get there.");
        }
        int keyColumns = instance.shape().key().stream()
                .map(index -> instance.columns().get(index).sourceId()
                        * (instance.shape().descending().contains(index) ? -1 : 1))
                .toList()
                .hashCode();
        // Under another key the rows have another order, so the table starts again.
        Key after = keyColumns == state.keyColumns() ? state.key() : Key.START;
        boolean vouched = instance.shape().keyIsUnique() || !after.equals(Key.START);
        return (vouched ? Steps.just(false) : session.hasFaultyKeys(instance))
                .chain(faulty -> {
                    if (faulty) {
                        throw instance.keyRefusal("Snapshots", "the key in its settings has duplicates or NULLs");
                    }
                    return session.rows(instance, after, size);
                })
                .map(page -> new Read(catalog, instance, keyColumns, page));
    }

    /** Rows already sent may hold commits that the stream had not reached, so the anchor cannot show every restore. */
    Uni<Long> requireFork(CaptureSession session, Position.Copying state) {
        return session.fork().invoke(fork -> {
            if (fork != 0 && state.fork() != 0 && fork != state.fork()) {
                throw Starts.diverged(source.name(), "has begun another recovery fork since the snapshot started");
            }
        });
    }

    /** May run on any thread. */
    static Chunk encode(Read read, Cursor cursor, Views views) {
        ChangeEncoder encoder = new ChangeEncoder(read.instance());
        Envelope envelope = Envelope.ofReads(cursor);
        List<EncodedChange> rows = read.page().rows().stream()
                .map(row -> encoder.read(envelope, cursor.at(), row))
                .toList();
        Filtered filtered = views.arePlain() ? Filtered.unchanged(rows) : views.apply(rows, Views.Stage.ALL);
        if (!filtered.failures().isEmpty()) {
            throw filtered.failures().firstEntry().getValue();
        }
        Optional<Key> lastKey = read.page().more() ? Optional.of(rows.getLast().key()) : Optional.empty();
        return new Chunk(views, filtered.changes(), rows.size(), lastKey);
    }
}
