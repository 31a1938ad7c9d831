package dev.tailrace.sandbox.storage;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.h2.mvstore.MVMap;
import org.h2.value.VersionedValue;

/**
 * The rows of a table: an H2 map for each index, from its key to the whole row. The first is the table's own order.
 *
 * @param identities how many identity values have been handed out
 */
public record Rows(List<Tree> trees, List<MVMap<Object[], VersionedValue<Object[]>>> maps, AtomicLong identities) {
    /** Counts uncommitted rows too, as {@code sys.partitions} may. */
    public long estimate() {
        return maps.get(0).sizeAsLong();
    }
}
