package dev.tailrace.service.catalog;

import dev.tailrace.service.position.Lsn;
import java.util.Optional;

/**
 * A captured column.
 *
 * @param sourceId its id in the source table, which a column that is dropped and added again does not keep
 * @param dropped whether the source table no longer has it
 * @param absentFrom the LSN from which CDC records nothing for it, or {@link Lsn#MAX}
 * @param problem why it cannot be read
 */
public record Column(
        String name,
        int sourceId,
        ColumnType type,
        boolean nullable,
        boolean computed,
        boolean dropped,
        Lsn absentFrom,
        Optional<String> problem) {

    /** Whether statements ask for it. */
    public boolean isRead() {
        return !computed && problem.isEmpty();
    }
}
