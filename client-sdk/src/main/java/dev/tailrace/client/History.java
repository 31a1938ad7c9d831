package dev.tailrace.client;

import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * The past of one source's tables: from the archive where there is one, and from the change tables after it. Every
 * answer states its {@link Coverage}, outside which nothing is known. The calls block, try each endpoint once, and throw
 * {@link TailraceException}.
 *
 * <p>A key maps column names to values as people write them: {@code 42}, {@code 2027-01-02 15:04:05}, {@code 0xCAFE}.
 * The name may be empty if the key has one column.
 */
public interface History {
    /**
     * Passes each change to the handler, oldest first, on the calling thread. If the answer breaks off, this throws, and
     * the changes so far are only a part of it.
     */
    default Coverage read(HistoryRequest request, Handler<PastChange> changes) {
        return read(request, columns -> {}, changes);
    }

    /** Also tells, ahead of the changes, the name of every column that they can have. */
    Coverage read(HistoryRequest request, Handler<List<String>> columns, Handler<PastChange> changes);

    /** Works out a row as it was once everything up to a time had committed. */
    default RowAsOf rowAsOf(String table, Map<String, String> key, Instant time) {
        return rowAsOf(table, key, List.of(), time);
    }

    /** Gives only these columns, the key and the changed-by column. No columns means all. */
    RowAsOf rowAsOf(String table, Map<String, String> key, List<String> columns, Instant time);

    /** Lists what the archive holds of each table that the caller may read. */
    List<Coverage> listArchive();

    /** Removes a row's history up to now from the archive and from every later answer. It needs the admin grant. */
    Erasure erase(String table, Map<String, String> key);
}
