package dev.tailrace.service.segment;

import dev.tailrace.service.catalog.Catalog;
import dev.tailrace.service.position.Coordinate;
import dev.tailrace.service.position.Cursor;
import dev.tailrace.service.position.Lsn;
import io.smallrye.mutiny.Uni;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/**
 * The segments used most recently, and what subscribers have derived from them, within a limit of bytes. All are of one
 * catalog layout. Confined to one loop.
 */
public final class SegmentCache {
    /** How many segments a lookup tries, going back from the cursor. */
    private static final int MAX_LOOKBACK = 32;

    private static final class Entry {
        private final Segment segment;
        private final Map<Object, Uni<?>> derived = new HashMap<>();
        private long weight;

        Entry(Segment segment) {
            this.segment = segment;
        }
    }

    private final long maxBytes;
    private final NavigableMap<Coordinate, List<Entry>> byStart = new TreeMap<>();
    private final Set<Entry> byUse = new LinkedHashSet<>();
    private long bytes;
    private long layout;

    public SegmentCache(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    public Optional<Segment> find(Cursor cursor, Function<Catalog, BitSet> tables) {
        int tried = 0;
        for (List<Entry> entries :
                byStart.headMap(cursor.at(), true).descendingMap().values()) {
            for (Entry entry : entries) {
                if (entry.segment.serves(cursor, tables.apply(entry.segment.catalog()))) {
                    byUse.remove(entry);
                    byUse.add(entry);
                    return Optional.of(entry.segment);
                }
            }
            if (++tried == MAX_LOOKBACK) {
                break;
            }
        }
        return Optional.empty();
    }

    /** Where a read from the cursor should stop, so that it joins up with what is here. */
    public Optional<Lsn> nextStart(Cursor cursor, Function<Catalog, BitSet> tables) {
        return byStart.tailMap(cursor.at(), false).values().stream()
                .limit(MAX_LOOKBACK)
                .flatMap(List::stream)
                .map(entry -> entry.segment)
                .filter(segment -> segment.serves(segment.from(), tables.apply(segment.catalog())))
                .map(segment -> segment.from().lsn())
                .findFirst();
    }

    public void add(Segment segment) {
        if (segment.catalog().layout() == layout) {
            Entry entry = new Entry(segment);
            byStart.computeIfAbsent(segment.from().at(), _ -> new ArrayList<>(1))
                    .add(entry);
            byUse.add(entry);
            grow(entry, segment.weight());
        }
    }

    /**
     * Shares the result of some work on a segment for as long as the segment is here.
     *
     * @param key equal for equal work, whose results must be of one type
     */
    @SuppressWarnings({"unchecked", "ReferenceEquality"}) // A segment is known by its list of changes.
    public <T> Uni<T> derive(Segment segment, Object key, Uni<T> work, ToLongFunction<T> weight) {
        for (Entry entry : byStart.getOrDefault(segment.from().at(), List.of())) {
            if (entry.segment.changes() == segment.changes()) {
                return (Uni<T>) entry.derived.computeIfAbsent(
                        key,
                        _ -> work.invoke(result -> grow(entry, weight.applyAsLong(result)))
                                .memoize()
                                .indefinitely());
            }
        }
        return work;
    }

    /** Drops the segments that end at or before the cursor. */
    public void dropThrough(Cursor cursor) {
        byStart.headMap(cursor.at(), false).values().stream()
                .flatMap(List::stream)
                .filter(entry -> !entry.segment.to().isAfter(cursor))
                .toList()
                .forEach(this::evict);
    }

    /** Drops what was read under an older layout. */
    public void adopt(Catalog catalog) {
        if (catalog.layout() > layout) {
            layout = catalog.layout();
            clear();
        }
    }

    public long bytes() {
        return bytes;
    }

    public void clear() {
        byStart.clear();
        byUse.clear();
        bytes = 0;
    }

    private void grow(Entry entry, long more) {
        if (!byUse.contains(entry)) {
            return;
        }
        entry.weight += more;
        bytes += more;
        while (bytes > maxBytes) {
            evict(byUse.iterator().next());
        }
    }

    private void evict(Entry evicted) {
        byUse.remove(evicted);
        bytes -= evicted.weight;
        byStart.computeIfPresent(evicted.segment.from().at(), (start, entries) -> {
            entries.remove(evicted);
            return entries.isEmpty() ? null : entries;
        });
    }
}
