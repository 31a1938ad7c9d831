package dev.tailrace.service.simulation;

import com.google.protobuf.Empty;
import dev.tailrace.service.capture.Commit;
import dev.tailrace.service.encoding.Messages;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.testing.Filter;
import dev.tailrace.testing.Write;
import dev.tailrace.v1.End;
import dev.tailrace.v1.Operation;
import dev.tailrace.v1.Start;
import dev.tailrace.v1.SubscribeRequest;
import dev.tailrace.v1.TableSelection;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** A random request, and what the ledger says it should bring. */
final class Wish {
    final SubscribeRequest.Builder request = SubscribeRequest.newBuilder().setSource("shop");
    /** For the tables that are or may come to be selected. */
    final Map<String, Filter> filters = new TreeMap<>();

    final boolean byPattern;
    /** Whether a snapshot can be asked for with it. */
    final boolean mayCopy;

    private final Dice dice;
    private final Cluster cluster;
    private final Filter filter;

    Wish(Dice dice, Cluster cluster, Instant now, boolean mayUsePredicate) {
        this.dice = dice;
        this.cluster = cluster;
        boolean snapshot = dice.oneIn(4);
        request.setNetChanges(!snapshot && dice.oneIn(20));
        request.setStart(snapshot ? Start.newBuilder().setSnapshot(Empty.getDefaultInstance()) : start(now));
        if (request.getNetChanges() || dice.oneIn(3)) {
            request.setEnd(end(now));
        }
        boolean lossy = !snapshot && dice.oneIn(4);
        mayCopy = !lossy
                && !request.getNetChanges()
                && !request.getEnd().hasLsn()
                && !request.getEnd().hasTime();
        filter = dice.oneIn(2) && !mayUsePredicate ? Filter.NONE : filter(lossy, mayUsePredicate);
        byPattern = dice.oneIn(2);
        if (byPattern) {
            request.addTables(selection(dice.oneIn(2) ? "*" : "DBO.t*"));
            cluster.primary().tables.keySet().forEach(table -> filters.put(table, filter));
        } else {
            do {
                add(dice.pick(cluster.primary().tables.keySet()));
            } while (dice.oneIn(2));
        }
    }

    void add(String table) {
        filters.put(table, filter);
        useCurrentNames();
    }

    void useCurrentNames() {
        if (!byPattern) {
            request.clearTables();
            filters.keySet()
                    .forEach(table ->
                            request.addTables(selection(cluster.primary().table(table).name)));
        }
    }

    private Start.Builder start(Instant now) {
        Start.Builder start = Start.newBuilder();
        return switch (dice.below(cluster.mapsDdl ? 7 : 4)) {
            case 0, 1 -> start.setEarliest(Empty.getDefaultInstance());
            case 2, 3 -> start.setNow(Empty.getDefaultInstance());
            case 4 -> start.setAfterLsn(someLsn().toString());
            case 5 -> start.setAtLsn(someLsn().toString());
            default -> start.setTime(Messages.timestamp(someTime(now)));
        };
    }

    private End.Builder end(Instant now) {
        Start start = request.getStart();
        End.Builder end = End.newBuilder();
        if (start.hasSnapshot() || !cluster.mapsDdl || dice.oneIn(3)) {
            return end.setCaughtUp(Empty.getDefaultInstance());
        }
        if (dice.oneIn(2)) {
            Instant time = someTime(now);
            return end.setTime(
                    time.isBefore(Messages.instant(start.getTime())) ? start.getTime() : Messages.timestamp(time));
        }
        Lsn last = someLsn();
        String lsn = new Lsn(last.high() + 2L * dice.among(0, 0, 5, 20), last.low()).toString();
        return end.setLsn(Collections.max(List.of(lsn, start.getAfterLsn(), start.getAtLsn())));
    }

    private Lsn someLsn() {
        Lsn lsn = dice.pick(cluster.primary().history.keySet());
        return dice.pick(List.of(lsn, lsn, lsn.previous(), lsn.next()));
    }

    private Instant someTime(Instant now) {
        return dice.oneIn(2)
                ? now.plusMillis(dice.below(1_000))
                : dice.pick(cluster.primary().history.values()).committed();
    }

    private Filter filter(boolean lossy, boolean hasPredicate) {
        return new Filter(
                hasPredicate ? row -> (Long) row.get("v") >= 5 : Filter.NONE.rows(),
                lossy && dice.oneIn(2) ? EnumSet.of(Write.Kind.UPDATE, Write.Kind.DELETE) : Set.of(),
                dice.oneIn(2) ? Set.of(Write.KEY, dice.oneIn(2) ? "v" : "doc") : Set.of(),
                lossy && dice.oneIn(2) ? Set.of("v") : Set.of(),
                dice.oneIn(3),
                dice.oneIn(3));
    }

    private TableSelection selection(String name) {
        return TableSelection.newBuilder()
                .setTable(name)
                .setPredicate(filter.rows().equals(Filter.NONE.rows()) ? "" : "v >= 5")
                .addAllOperations(filter.kinds().stream()
                        .map(kind -> Operation.valueOf("OPERATION_" + kind))
                        .toList())
                .addAllColumns(new TreeSet<>(filter.columns()))
                .addAllWhenChanged(filter.whenChanged())
                .setOnlyChangedColumns(filter.onlyChangedColumns())
                .setOmitBefore(filter.omitBefore())
                .build();
    }

    /** The commits that a start and an end by LSN or time take in. */
    static boolean isInRange(Start start, End end, Commit commit) {
        String lsn = commit.lsn().toString();
        return lsn.compareTo(start.getAfterLsn()) > 0
                && lsn.compareTo(start.getAtLsn()) >= 0
                && !commit.committed().isBefore(Messages.instant(start.getTime()))
                && (!end.hasLsn() || lsn.compareTo(end.getLsn()) <= 0)
                && (!end.hasTime() || commit.committed().isBefore(Messages.instant(end.getTime())));
    }
}
