package dev.tailrace.service.segment;

import dev.tailrace.service.capture.CaptureSession;
import dev.tailrace.service.capture.Commit;
import dev.tailrace.service.capture.Page;
import dev.tailrace.service.catalog.Catalog;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.catalog.Table;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.position.Cursor;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.v1.Ddl;
import io.smallrye.mutiny.Uni;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/**
 * Reads one segment: a window of commits, a probe, and the pages of the tables that have rows. The window adapts so
 * that it usually fits the segment whole, and no row is fetched in vain.
 */
public final class SegmentReader {
    private static final int MAX_WINDOW = 8_192;
    private static final int MAX_DDL_CHARACTERS = 65_536;

    private int windowSize = 64;

    /**
     * The caller must confirm afterwards that the catalog still holds.
     *
     * @param interest gives the tables to read, by their place in the catalog, for a window that ends at an LSN
     */
    public Uni<Segment> read(
            CaptureSession session,
            Catalog catalog,
            Cursor from,
            Lsn to,
            Function<Lsn, BitSet> interest,
            Page.Size limit) {
        int asked = windowSize + 1;
        return session.commits(from.lsn(), to, asked).chain(commits -> {
            int done = from.isOrigin() || !from.at().isTransactionEnd() ? 0 : 1;
            if (commits.size() <= done || !(from.isOrigin() || commits.get(0).anchors(from))) {
                throw new AnchorLost();
            }
            Lsn first = commits.get(done).lsn();
            int end = Segment.firstAfter(
                    commits, Commit::lsn, catalog.nextStart(first).previous());
            List<Commit> window = commits.subList(0, end);
            Lsn last = window.get(end - 1).lsn();
            BitSet tables = interest.apply(last);
            List<Table> covering = tables.stream()
                    .mapToObj(catalog.tables()::get)
                    .filter(table -> table.covers(first))
                    .toList();
            List<Instance> readable = covering.stream()
                    .map(table -> table.instanceAt(first))
                    .filter(instance -> instance.problem().isEmpty())
                    .toList();
            return session.probe(catalog, readable, from.at().nextLsn(), last)
                    .map(active -> new Merge(session, active, from.at(), window, limit))
                    .call(Merge::run)
                    .chain(merge -> ddl(session, covering, from, merge.to()).map(ddl -> {
                        int used = Segment.firstAfter(
                                window, Commit::lsn, merge.to().lsn());
                        if (end == asked || used < end) {
                            adapt(used - done, merge.bytes(), limit);
                        }
                        merge.failures().keySet().forEach(id -> tables.clear(catalog.indexOf(id)));
                        return new Segment(
                                catalog,
                                from,
                                merge.to(),
                                first,
                                List.copyOf(window.subList(0, used)),
                                tables,
                                merge.failures(),
                                merge.collisions(),
                                merge.changes(),
                                ddl);
                    }));
        });
    }

    private void adapt(int commits, long bytes, Page.Size limit) {
        long fitting = (long) commits * limit.bytes() / 2 / Math.max(1, bytes);
        windowSize = Math.clamp(Math.min(fitting, 8L * windowSize), 1, MAX_WINDOW);
    }

    private static Uni<List<Segment.Altered>> ddl(CaptureSession session, List<Table> tables, Cursor from, Cursor to) {
        List<Uni<Segment.Altered>> fetches = new ArrayList<>();
        for (Table table : tables) {
            for (Table.Alteration alteration : table.ddl()) {
                if (Segment.Altered.liesBetween(alteration.lsn(), from.at(), to.at())) {
                    fetches.add(Uni.createFrom()
                            .deferred(() -> session.ddlCommand(alteration))
                            .map(command -> altered(table, alteration.lsn(), command.orElseThrow(AnchorLost::new))));
                }
            }
        }
        return Steps.each(fetches, fetch -> fetch)
                .map(all -> all.stream()
                        .sorted(Comparator.comparing(Segment.Altered::lsn))
                        .toList());
    }

    private static Segment.Altered altered(Table table, Lsn lsn, String command) {
        return new Segment.Altered(
                table.id(),
                lsn,
                Ddl.newBuilder()
                        .setTable(table.name().toString())
                        .setLsn(lsn.toString())
                        .setCommand(command.substring(0, Math.min(command.length(), MAX_DDL_CHARACTERS)))
                        .build());
    }
}
