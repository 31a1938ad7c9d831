package dev.tailrace.service.source;

import dev.tailrace.service.capture.Page;
import dev.tailrace.service.catalog.Catalog;
import dev.tailrace.service.loop.Lane;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.position.Coordinate;
import dev.tailrace.service.position.Cursor;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.segment.Segment;
import dev.tailrace.service.segment.SegmentCache;
import dev.tailrace.service.segment.SegmentReader;
import io.smallrye.mutiny.Uni;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Serves each reader the segment that follows its cursor. A hit and a miss take the same path. Misses queue in one of
 * two lanes, so that catch-up never delays the live edge, and each looks in the cache again when its turn comes, so that
 * readers at the same place share one read.
 */
public final class Segments {
    /** A reader this many live segments behind still has its tables read with them. */
    private static final int LIVE_DEPTH = 16;

    /** A segment with more changes than this is part of a backlog. */
    private static final int BULK_CHANGES = 1_000;

    /** A subscription, as far as reading is concerned. */
    public interface Reader {
        Cursor cursor();

        /** Its tables by their place in the catalog. The result must not be modified. */
        BitSet tables(Catalog catalog);

        /** Whether it has come up to the head and has had no trouble since. */
        boolean isLive();

        /** Whether its last read failed on one of its tables, which must then not hold up the others. */
        boolean isTroubled();
    }

    private final Source source;
    private final SegmentCache cache;
    private final Throttle throttle;
    private final int segmentBytes;
    private final Set<Reader> readers = new LinkedHashSet<>();
    private final Lane live = new Lane();
    private final Lane catchUp = new Lane();
    private final SegmentReader liveReader = new SegmentReader();
    private final SegmentReader catchUpReader = new SegmentReader();
    private final Deque<Cursor> liveStarts = new ArrayDeque<>();
    private Cursor liveEdge = Cursor.ORIGIN;
    private long history;

    Segments(Source source, SourceOptions options, Throttle throttle) {
        this.source = source;
        this.throttle = throttle;
        cache = new SegmentCache(options.cacheBytes());
        segmentBytes = options.segmentBytes();
    }

    void join(Reader reader) {
        readers.add(reader);
    }

    public void leave(Reader reader) {
        readers.remove(reader);
    }

    public Set<Reader> readers() {
        return Collections.unmodifiableSet(readers);
    }

    public SegmentCache cache() {
        return cache;
    }

    /** The cursor must be below the head. The segment may lack tables that failed, and says which. */
    public Uni<Segment> after(Cursor cursor, Reader reader) {
        source.tally().askedForSegment();
        return cached(cursor, reader, () -> {
            boolean atEdge = isAtLiveEdge(cursor, reader);
            return (atEdge ? live : catchUp).run(() -> cached(cursor, reader, () -> read(cursor, reader, atEdge)));
        });
    }

    /** Starts on what follows a segment while the reader is still sending it, unless others are waiting. */
    public void readAhead(Segment segment, Reader reader) {
        Cursor next = segment.to();
        if (source.tailer().head().after().isAfter(next) && (isAtLiveEdge(next, reader) ? live : catchUp).isIdle()) {
            // The reader meets any failure again when it gets there.
            after(next, reader).subscribe().with(_ -> {}, _ -> {});
        }
    }

    boolean hasReaders() {
        return !readers.isEmpty();
    }

    /** For when the log may have been rewound. */
    void forget() {
        history++;
        cache.clear();
        liveStarts.clear();
        liveEdge = Cursor.ORIGIN;
    }

    private boolean isAtLiveEdge(Cursor cursor, Reader reader) {
        return !reader.isTroubled()
                && (reader.isLive() ? !liveEdge.isAfter(cursor) : !cursor.isOrigin() && liveEdge.equals(cursor));
    }

    private Uni<Segment> cached(Cursor cursor, Reader reader, Supplier<Uni<Segment>> miss) {
        return cache.find(cursor, reader::tables).map(Steps::just).orElseGet(miss);
    }

    private Uni<Segment> read(Cursor from, Reader reader, boolean atEdge) {
        Optional<Throwable> outage = source.tailer().problem();
        if (outage.isPresent()) {
            // Otherwise each reader in the queue would wait out a time-out of its own.
            return Uni.createFrom().failure(outage.get());
        }
        long historyBefore = history;
        Lsn head = source.tailer().head().lsn();
        // From the origin, cleanup may have left no commit at all below what is cached.
        Lsn to = cache.nextStart(from, reader::tables)
                .filter(next -> head.isAfter(next) && !from.isOrigin())
                .orElse(head);
        Cursor horizon = atEdge && !liveStarts.isEmpty() ? liveStarts.getFirst() : from;
        Page.Size limit = new Page.Size(segmentBytes, atEdge ? Integer.MAX_VALUE : throttle.maxRows());
        SegmentReader segmentReader = atEdge ? liveReader : catchUpReader;
        return (atEdge ? Steps.done() : throttle.ready())
                .chain(() -> source.readChecked((session, catalog) -> segmentReader.read(
                        session, catalog, from, to, last -> interest(catalog, reader, horizon, last), limit)))
                .invoke(segment -> {
                    source.tally().readSegment(segment.changes().size());
                    if (!atEdge) {
                        throttle.spend(segment.changes().size());
                    }
                    if (history == historyBefore) {
                        keep(segment, atEdge);
                    }
                });
    }

    private void keep(Segment segment, boolean atEdge) {
        if (readers.size() == 1 && segment.changes().size() > BULK_CHANGES) {
            // Nobody is there to share a lone reader's backlog, and keeping it only burdens the collector.
            cache.dropThrough(readers.iterator().next().cursor());
        }
        cache.add(segment);
        if (atEdge) {
            liveEdge = segment.to();
            liveStarts.add(segment.from());
            if (liveStarts.size() > LIVE_DEPTH) {
                liveStarts.remove();
            }
        }
    }

    /** The tables of the one who asks, and of all who are about to need the same window. */
    private BitSet interest(Catalog catalog, Reader asking, Cursor horizon, Lsn last) {
        BitSet tables = (BitSet) asking.tables(catalog).clone();
        Coordinate end = Coordinate.after(last);
        for (Reader reader : readers) {
            if (!asking.isTroubled()
                    && !reader.isTroubled()
                    && !horizon.isAfter(reader.cursor())
                    && end.isAfter(reader.cursor().at())) {
                tables.or(reader.tables(catalog));
            }
        }
        return tables;
    }
}
