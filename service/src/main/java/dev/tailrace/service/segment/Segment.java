package dev.tailrace.service.segment;

import com.google.common.collect.Lists;
import dev.tailrace.service.capture.Commit;
import dev.tailrace.service.catalog.Catalog;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.encoding.EncodedChange;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.position.Coordinate;
import dev.tailrace.service.position.Cursor;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.v1.Ddl;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.Function;

/**
 * An immutable stretch of a source's log, checked after it was read. Throughout it each table is read from one instance.
 *
 * @param catalog what held both before and after the read
 * @param from exclusive
 * @param to inclusive
 * @param first the LSN of its first commit, which decides each table's instance
 * @param commits from that of {@code from}, unless it is the origin, to that of {@code to}
 * @param tables those that it is complete for, by their place in the catalog; never modified
 * @param failures by table id, for tables that were left out because they could not be read
 * @param collisions a place just ahead of each change that a copy by key could not follow
 */
public record Segment(
        Catalog catalog,
        Cursor from,
        Cursor to,
        Lsn first,
        List<Commit> commits,
        BitSet tables,
        Map<Integer, TailraceException> failures,
        NavigableMap<Coordinate, Instance> collisions,
        List<EncodedChange> changes,
        List<Altered> ddl) {

    /** A DDL statement. Its place is ahead of the changes of its own transaction. */
    public record Altered(int tableId, Lsn lsn, Ddl message) {
        public boolean liesBetween(Coordinate after, Coordinate through) {
            return liesBetween(lsn, after, through);
        }

        static boolean liesBetween(Lsn lsn, Coordinate after, Coordinate through) {
            return !after.isAfter(Coordinate.before(lsn)) && through.isAfter(Coordinate.before(lsn));
        }
    }

    /** Whether it has what follows the cursor, in the cursor's own history, for all of those tables. */
    public boolean serves(Cursor cursor, BitSet wanted) {
        if (from.isAfter(cursor) || !to.isAfter(cursor)) {
            return false;
        }
        BitSet missing = (BitSet) wanted.clone();
        missing.andNot(tables);
        int next = firstAfter(commits, Commit::lsn, cursor.lsn());
        return missing.isEmpty()
                && (cursor.isOrigin() || (next > 0 && commits.get(next - 1).anchors(cursor)));
    }

    /** The index of the first item whose key is above the given one, in a list that is sorted by that key. */
    public static <T, K extends Comparable<K>> int firstAfter(List<T> sorted, Function<T, K> keyOf, K key) {
        int found = Collections.binarySearch(Lists.transform(sorted, keyOf::apply), key);
        return found >= 0 ? found + 1 : -found - 1;
    }

    public static long weight(List<EncodedChange> changes) {
        long weight = 0;
        for (EncodedChange change : changes) {
            weight += change.weight();
        }
        return weight;
    }

    long weight() {
        long ddlBytes = ddl.stream()
                .mapToLong(each -> 2L * each.message().getSerializedSize())
                .sum();
        return 1_024 + 400L * commits.size() + 80L * collisions.size() + ddlBytes + weight(changes);
    }
}
