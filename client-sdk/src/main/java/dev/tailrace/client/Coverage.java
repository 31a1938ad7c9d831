package dev.tailrace.client;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * What an answer about a table's past rests on.
 *
 * @param spans oldest first
 * @param complete they hold every operation over the whole range that was asked for, whose open ends are their own
 * @param erasedThrough for one row: its history up to this time was erased
 * @param erasedRows how many rows may lack changes in the answer because their history was erased
 * @param largeValueLimit not 0 if values of the answer are unavailable because one change's large values passed this many
 *     bytes
 */
public record Coverage(
        String table,
        List<Span> spans,
        boolean complete,
        Optional<Instant> erasedThrough,
        int erasedRows,
        int largeValueLimit) {
    /**
     * The commits from one time up to, but not including, another.
     *
     * @param archived otherwise it is read from the change tables
     * @param leftOutColumns captured columns that the archive did not keep, and whose updates it therefore lacks
     * @param onlyChangedColumns its updates hold only the columns that they changed
     * @param gapBefore why changes are missing between the span before and this one
     */
    public record Span(
            LogPoint from,
            LogPoint to,
            boolean archived,
            List<String> columns,
            List<String> leftOutColumns,
            List<Operation> operations,
            boolean onlyChangedColumns,
            Optional<String> gapBefore) {}
}
