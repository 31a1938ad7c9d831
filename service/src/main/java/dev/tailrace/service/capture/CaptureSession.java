package dev.tailrace.service.capture;

import dev.tailrace.service.catalog.Catalog;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.catalog.Table;
import dev.tailrace.service.position.Coordinate;
import dev.tailrace.service.position.Cursor;
import dev.tailrace.service.position.Key;
import dev.tailrace.service.position.Lsn;
import io.smallrye.mutiny.Uni;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Everything that Tailrace asks of a source. No two calls see the same moment: capture, cleanup and DDL go on between
 * and during them. A call about one instance fails with a {@link TailraceException} that names the table if the trouble
 * is that table's alone, and the session stays usable.
 */
public interface CaptureSession {
    /**
     * The newest commit.
     *
     * @param continues whether the history still holds the cursor that the caller knew
     */
    record Head(Commit commit, boolean continues) {}

    /** Returns {@link Commit#ORIGIN} as the head while nothing is captured. */
    Uni<Head> head(Cursor known);

    /** The first commits in a range that includes both ends. Every change at or below one of them is readable. */
    Uni<List<Commit>> commits(Lsn from, Lsn to, int limit);

    Uni<Optional<Commit>> commitAtOrBefore(Lsn lsn);

    /** The first commit, in log order, whose time is not before the given one. */
    Uni<Optional<Commit>> firstCommitSince(Instant time);

    Uni<Catalog> catalog();

    /** Narrows the wanted instances to those that may have rows in a range that includes both ends. */
    Uni<List<Instance>> probe(Catalog catalog, List<Instance> wanted, Lsn from, Lsn to);

    /** Rows of a change table after a coordinate, up to and including a commit. */
    Uni<Page<ChangeRow>> changes(Instance instance, Coordinate after, Lsn to, Page.Size size);

    /** The text of a statement in the DDL history, if the instance still exists. */
    Uni<Optional<String>> ddlCommand(Table.Alteration alteration);

    /**
     * Part of a large value, in the form of {@link Row}. Offset and length count characters or bytes, from 0.
     *
     * @return nothing if the row is gone, or its value is no longer of the stored size
     */
    Uni<Optional<byte[]>> slice(
            Instance instance, RowAddress row, int column, long storedBytes, long offset, int length);

    /** Committed rows of the source table after a key. */
    Uni<Page<TableRow>> rows(Instance instance, Key after, Page.Size size);

    /** Whether two rows of the source table share a key, or one has NULL in it. */
    Uni<Boolean> hasFaultyKeys(Instance instance);

    /** The row count of each captured table by id, from statistics. */
    Uni<Map<Integer, Long>> estimateRows();

    /** A hash of the recovery fork, which changes with a restore; 0 if the login cannot read it. */
    Uni<Long> fork();

    /** Nothing if the login may not read the scan view, or it is empty. */
    Uni<Optional<Scan>> lastScan();

    /** The server's clock. */
    Uni<Instant> now();

    default Uni<Optional<Commit>> commitAtOrAfter(Lsn lsn) {
        return commits(lsn, Lsn.MAX, 1).map(found -> found.stream().findFirst());
    }

    default Uni<Optional<Commit>> commitBefore(Lsn lsn) {
        return commitAtOrBefore(lsn.previous());
    }
}
