package dev.tailrace.service.segment;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_TABLE_UNREADABLE;

import dev.tailrace.service.capture.CaptureSession;
import dev.tailrace.service.capture.Commit;
import dev.tailrace.service.capture.Page;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.catalog.TableName;
import dev.tailrace.service.encoding.EncodedChange;
import dev.tailrace.service.encoding.Envelope;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.position.Coordinate;
import dev.tailrace.service.position.Cursor;
import dev.tailrace.service.position.Lsn;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.PriorityQueue;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Merges change tables into log order, fetching pages as it goes, until a window of commits is exhausted or the result
 * is large enough. A table that fails is left out, and the others go on.
 */
final class Merge {
    private static final int MIN_PAGE_BYTES = 8 * 1024;

    private final CaptureSession session;
    private final List<Commit> window;
    private final Page.Size limit;
    private final Deque<TableReader> hungry = new ArrayDeque<>();
    private final PriorityQueue<TableReader> ready = new PriorityQueue<>(Comparator.comparing(TableReader::next));
    private final List<EncodedChange> changes = new ArrayList<>();
    private final Map<Integer, TailraceException> failures = new HashMap<>();
    private final NavigableMap<Coordinate, Instance> collisions = new TreeMap<>();
    private Cursor to;
    private long bytes;
    private int commit;
    private @Nullable Envelope envelope;

    Merge(CaptureSession session, List<Instance> instances, Coordinate after, List<Commit> window, Page.Size limit) {
        this.session = session;
        this.window = window;
        this.limit = limit;
        to = window.getLast().after();
        int share = Math.max(MIN_PAGE_BYTES, limit.bytes() / Math.max(1, instances.size()));
        instances.forEach(each -> hungry.add(new TableReader(each, after, new Page.Size(share, limit.rows()))));
    }

    Uni<Void> run() {
        Lsn last = to.lsn();
        return Multi.createBy()
                .repeating()
                .uni(() -> feed(last).map(_ -> advance()))
                .whilst(goOn -> goOn)
                .onItem()
                .ignoreAsUni()
                .invoke(() -> changes.removeIf(
                        change -> failures.containsKey(change.instance().tableId())));
    }

    private Uni<Void> feed(Lsn last) {
        TableReader table = hungry.poll();
        if (table == null) {
            return Steps.done();
        }
        return table.fetch(session, last, limit.bytes() / 2)
                .invoke(() -> file(table))
                .onFailure(failure -> failure instanceof TailraceException known
                        && known.table().isPresent())
                .recoverWithUni(failure -> {
                    failures.put(table.instance().tableId(), (TailraceException) failure);
                    return Steps.done();
                });
    }

    /** Takes changes for as long as every table's next one is known. Returns whether a page is needed to go on. */
    private boolean advance() {
        while (hungry.isEmpty() && !ready.isEmpty()) {
            if (!changes.isEmpty() && (bytes >= limit.bytes() || changes.size() >= limit.rows())) {
                stopEarly(ready.element().next());
                return false;
            }
            take(ready.remove());
        }
        return !hungry.isEmpty();
    }

    private void stopEarly(Coordinate next) {
        EncodedChange last = changes.getLast();
        to = next.lsn().equals(last.at().lsn())
                ? last.cursor()
                : last.envelope().after();
    }

    private void take(TableReader table) {
        try {
            if (table.nextCollides()) {
                collisions.put(table.next().withOperation(0), table.instance());
            }
            EncodedChange change = table.take(envelope(table.next().lsn()));
            changes.add(change);
            bytes += change.bytes().size();
            file(table);
        } catch (RuntimeException unexpected) {
            // Cleanup and retypes do this to a read. The check that follows it then discards the whole of it.
            TableName name = table.instance().table();
            failures.put(
                    table.instance().tableId(),
                    new TailraceException(
                            ERROR_REASON_TABLE_UNREADABLE,
                            "The change table of " + name
                                    + " holds rows that CDC does not write. The service's log has the details.",
                            name.toString(),
                            unexpected));
        }
    }

    private void file(TableReader table) {
        if (table.needsPage()) {
            hungry.add(table);
        } else if (!table.isDone()) {
            ready.add(table);
        }
    }

    private Envelope envelope(Lsn lsn) {
        if (envelope == null || !envelope.lsn().equals(lsn)) {
            while (lsn.isAfter(window.get(commit).lsn())) {
                commit++;
            }
            if (!window.get(commit).lsn().equals(lsn)) {
                throw new IllegalStateException("No commit is recorded at " + lsn);
            }
            envelope = Envelope.of(window.get(commit));
        }
        return envelope;
    }

    /** How far the result is complete. */
    Cursor to() {
        return to;
    }

    long bytes() {
        return bytes;
    }

    List<EncodedChange> changes() {
        return changes;
    }

    NavigableMap<Coordinate, Instance> collisions() {
        return collisions;
    }

    Map<Integer, TailraceException> failures() {
        return failures;
    }
}
