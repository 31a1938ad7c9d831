package dev.tailrace.service.selection;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_INVALID_POSITION;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_PERMISSION_DENIED;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_SOURCE_BEHIND;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_SOURCE_UNAVAILABLE;

import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import dev.tailrace.service.catalog.Catalog;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.catalog.Table;
import dev.tailrace.service.catalog.TableName;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.position.Coordinate;
import dev.tailrace.service.position.Cursor;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.position.Roster;
import dev.tailrace.service.segment.AnchorLost;
import dev.tailrace.v1.TableSelection;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * The tables that one subscription follows, and the proof that none of them has a gap. A table stays followed when it is
 * renamed. One that is waiting for a snapshot is paused: it is not read, and needs no proof.
 */
public final class Coverage {
    /** As it was last seen. The instance is the one that reaches furthest back. */
    private record Followed(TableName name, Lsn start, int instanceId) {
        static Followed of(Table table) {
            return new Followed(table.name(), table.start(), firstInstance(table));
        }
    }

    private final Selection selection;
    /** The filters of every table that has been selected, paused or not, under whatever name it has now. */
    private final Map<Integer, TableSelection> chosen = new HashMap<>();

    private final Map<Integer, Followed> followed = new TreeMap<>();
    private final Set<Integer> paused = new TreeSet<>();
    private final Map<Integer, Followed> pausedAs = new TreeMap<>();
    /** The table that each name has stood for, also after it was renamed. */
    private final Map<TableName, Integer> holders = new HashMap<>();

    private Lsn horizon = Lsn.ZERO;
    private long layout = -1;
    private BitSet tables = new BitSet();

    public Coverage(Selection selection) {
        this.selection = selection;
    }

    public Selection selection() {
        return selection;
    }

    public void setPaused(Collection<Integer> ids) {
        paused.clear();
        paused.addAll(ids);
        pausedAs.keySet().retainAll(paused);
        followed.keySet().removeAll(ids);
        layout = -1;
    }

    /** Whether the table has been selected, paused or not, under whatever name it has now. */
    public boolean isChosen(int tableId) {
        return chosen.containsKey(tableId);
    }

    public boolean follows(int tableId) {
        return followed.containsKey(tableId);
    }

    /** The tables to read, by their place in the catalog. The result must not be modified. */
    public BitSet tables(Catalog catalog) {
        if (catalog.layout() != layout) {
            Set<Integer> matched = selection.match(catalog).keySet();
            tables = new BitSet();
            for (int i = 0; i < catalog.tables().size(); i++) {
                int id = catalog.tables().get(i).id();
                tables.set(i, (matched.contains(id) || chosen.containsKey(id)) && !paused.contains(id));
            }
            layout = catalog.layout();
        }
        return tables;
    }

    public List<Table> selected(Catalog catalog) {
        return tables(catalog).stream().mapToObj(catalog.tables()::get).toList();
    }

    /**
     * Proves that every change after the LSN is still there, and takes on the tables that are new.
     *
     * @throws AnchorLost if a server that lags could explain a loss, which {@link #recheck} then settles
     */
    public void check(Catalog catalog, Lsn lsn) {
        check(catalog, lsn, loss -> new AnchorLost());
    }

    /** Proves that the tables which wait for a snapshot are still there, and throws as {@link #check} does. */
    public void checkPaused(Catalog catalog, Lsn lsn) {
        checkPaused(catalog, lsn, loss -> new AnchorLost());
    }

    /** Both checks. If the server may lag, the call waits as in an outage, since its position may not have the table yet. */
    public void recheck(Catalog catalog, Lsn lsn, boolean mayLag) {
        Doubt doubt = loss -> mayLag ? Gaps.notYet(ERROR_REASON_SOURCE_UNAVAILABLE, horizon) : loss;
        check(catalog, lsn, doubt);
        checkPaused(catalog, lsn, doubt);
    }

    /** What to throw for a loss that may be only a lag. */
    private interface Doubt extends Function<TailraceException, RuntimeException> {}

    private void checkPaused(Catalog catalog, Lsn lsn, Doubt doubt) {
        pausedAs.forEach((id, known) -> {
            if (catalog.table(id).isEmpty()) {
                throw lost(Gaps.gone(known.name(), lsn), known, catalog, lsn, doubt);
            }
        });
    }

    private static RuntimeException lost(
            TailraceException loss, Followed known, Catalog catalog, Lsn lsn, Doubt doubt) {
        return known.start().isAfter(lsn) || !catalog.retains(lsn) ? doubt.apply(loss) : loss;
    }

    private void check(Catalog catalog, Lsn lsn, Doubt doubt) {
        followed.forEach((id, known) -> {
            Table table =
                    catalog.table(id).orElseThrow(() -> lost(Gaps.gone(known.name(), lsn), known, catalog, lsn, doubt));
            requireGranted(table, known);
        });
        pausedAs.forEach((id, known) -> catalog.table(id).ifPresent(table -> requireGranted(table, known)));
        List<Table> selected = selected(catalog);
        for (Table table : selected) {
            Followed known = followed.get(table.id());
            boolean awaited = known != null && known.start().isAfter(lsn) && known.instanceId() == firstInstance(table);
            boolean isNew = table.isWhole() && (known == null || awaited);
            if (!table.covers(lsn) && !isNew) {
                TailraceException loss = Gaps.of(table, Gaps.place(lsn));
                throw known != null && table.isWhole() ? lost(loss, known, catalog, lsn, doubt) : loss;
            }
            int holder = holders.getOrDefault(table.name(), table.id());
            if (holder != table.id() && catalog.table(holder).isPresent()) {
                throw Gaps.replaced(table, lsn);
            }
        }
        selection.match(catalog).forEach(chosen::putIfAbsent);
        selected.forEach(table -> remember(table, followed));
        paused.stream()
                .filter(chosen::containsKey)
                .forEach(id -> catalog.table(id).ifPresent(table -> remember(table, pausedAs)));
    }

    private void remember(Table table, Map<Integer, Followed> among) {
        among.put(table.id(), Followed.of(table));
        holders.put(table.name(), table.id());
    }

    private void requireGranted(Table table, Followed known) {
        if (!table.hidden() && !selection.grants().allows(table.name())) {
            throw TailraceException.ofTable(
                    ERROR_REASON_PERMISSION_DENIED,
                    known.name(),
                    known.name() + " was renamed to a table that you are not granted.");
        }
    }

    /**
     * An update of a key from the settings is sent as a delete and an insert that share a command id. An older instance
     * gives them a lower one, so the insert would be passed over.
     */
    public void requireSecondHalf(Catalog catalog, Cursor cursor) {
        if (cursor.at().operation() == Coordinate.BEFORE_UPDATE && follows(cursor.tableId())) {
            Table table = catalog.table(cursor.tableId()).orElseThrow();
            if (table.instanceAt(cursor.lsn()).id() != cursor.instanceId()) {
                throw Gaps.halfway(table, cursor.lsn());
            }
        }
    }

    static int firstInstance(Table table) {
        return table.oldest().instance().id();
    }

    /**
     * The tables as they were last checked, for a position at the LSN.
     *
     * @param head the newest that is known. An instance whose start is not yet known was enabled after it
     */
    public Roster roster(Lsn lsn, Lsn head) {
        Roster.Group covering = Roster.Group.EMPTY;
        Roster.Group ahead = Roster.Group.EMPTY;
        horizon = Lsn.ZERO;
        for (Map.Entry<Integer, Followed> each : Iterables.concat(followed.entrySet(), pausedAs.entrySet())) {
            Followed known = each.getValue();
            boolean waits = paused.contains(each.getKey());
            if (waits || known.start().isAfter(lsn)) {
                ahead = ahead.plus(
                        waits ? each.getKey() : known.instanceId(), known.name().toString());
                Lsn enabled = known.start().equals(Lsn.MAX) ? head.next() : known.start();
                horizon = Comparators.max(horizon, enabled);
            } else {
                covering = covering.plus(each.getKey(), known.name().toString());
            }
        }
        return new Roster(covering, ahead, horizon);
    }

    /** For a start that says nothing about the tables, so that none can pass for new. */
    public void requireCovering(Catalog catalog, Lsn lsn, String place) {
        selection.require(catalog);
        requireNoneLate(catalog, lsn, place);
    }

    public void requireNoneLate(Catalog catalog, Lsn lsn, String place) {
        for (Table table : selected(catalog)) {
            if (!table.covers(lsn)) {
                throw Gaps.of(table, place);
            }
        }
    }

    /**
     * For a position with this same selection: each table of its roster must be intact, or be about to be snapshotted.
     *
     * @param waiting the tables that waited for a snapshot at the position
     * @param mayLag whether the server may have yet to get the tables that were ahead
     */
    public void resume(Catalog catalog, Lsn lsn, Roster roster, List<Integer> waiting, boolean mayLag) {
        requireNoneCleanedUp(catalog, lsn);
        RollCall call = new RollCall(selection, catalog, lsn, roster, waiting, paused);
        call.covering().forEach(this::choose);
        try {
            call.ahead().forEach(this::choose);
        } catch (TailraceException loss) {
            throw mayLag ? Gaps.notYet(ERROR_REASON_SOURCE_BEHIND, roster.horizon()) : loss;
        }
        // The roll call has added the tables that were renamed.
        requireNoneCleanedUp(catalog, lsn);
    }

    private void requireNoneCleanedUp(Catalog catalog, Lsn lsn) {
        for (Table table : selected(catalog)) {
            if (!table.covers(lsn) && !table.isWhole()) {
                throw Gaps.of(table, Gaps.place(lsn));
            }
        }
    }

    /** That of the last roster. */
    public Lsn horizon() {
        return horizon;
    }

    private void choose(int tableId, TableSelection filters) {
        chosen.put(tableId, filters);
        layout = -1;
    }

    /** The instance that each selected table has at the LSN, or will have first, with its filters. */
    public Map<Instance, TableSelection> instances(Catalog catalog, Lsn lsn) {
        Map<Instance, TableSelection> instances = new LinkedHashMap<>();
        for (Table table : selected(catalog)) {
            instances.put(table.instanceAt(lsn), filters(catalog, table.id()));
        }
        return instances;
    }

    public TableSelection filters(Catalog catalog, int tableId) {
        TableSelection filters =
                chosen.getOrDefault(tableId, selection.match(catalog).get(tableId));
        if (filters == null) {
            throw new TailraceException(
                    ERROR_REASON_INVALID_POSITION,
                    "The position's snapshot has a table that is no longer selected. Start the snapshot again.");
        }
        return filters;
    }
}
