package dev.tailrace.service.selection;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_INVALID_POSITION;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_PERMISSION_DENIED;

import dev.tailrace.service.catalog.Catalog;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.catalog.Table;
import dev.tailrace.service.catalog.TableName;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.position.Coordinate;
import dev.tailrace.service.position.Cursor;
import dev.tailrace.service.position.Digest;
import dev.tailrace.service.position.Lsn;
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

/**
 * The tables that one subscription follows, and the proof that none of them has a gap. A table stays followed when it is
 * renamed. One that is waiting for a snapshot is paused: it is not read, and needs no proof.
 */
public final class Coverage {
    /** As it was last seen. The instance is the one that reaches furthest back. */
    private record Followed(TableName name, Lsn start, int instanceId) {}

    private final Selection selection;
    /** The filters of every table that has been selected, paused or not, under whatever name it has now. */
    private final Map<Integer, TableSelection> chosen = new HashMap<>();

    private final Map<Integer, Followed> followed = new TreeMap<>();
    private final Set<Integer> paused = new TreeSet<>();
    private long layout = -1;
    private BitSet tables = new BitSet();

    public Coverage(Selection selection) {
        this.selection = selection;
    }

    public Selection selection() {
        return selection;
    }

    public List<Integer> paused() {
        return List.copyOf(paused);
    }

    public void setPaused(Collection<Integer> ids) {
        paused.clear();
        paused.addAll(ids);
        followed.keySet().removeAll(ids);
        layout = -1;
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

    /** Proves that every change after the LSN is still there, and takes on the tables that are new. */
    public void check(Catalog catalog, Lsn lsn) {
        followed.forEach((id, known) -> {
            Table table = catalog.table(id).orElseThrow(() -> Gaps.gone(known.name(), lsn));
            if (!table.hidden() && !selection.grants().allows(table.name())) {
                throw TailraceException.ofTable(
                        ERROR_REASON_PERMISSION_DENIED,
                        known.name(),
                        known.name() + " was renamed to a table that you are not granted.");
            }
        });
        List<Table> selected = selected(catalog);
        for (Table table : selected) {
            Followed known = followed.get(table.id());
            boolean awaited = known != null && known.start().isAfter(lsn) && known.instanceId() == firstInstance(table);
            boolean isNew = table.isWhole() && (known == null || awaited);
            if (!table.covers(lsn) && !isNew) {
                throw Gaps.of(table, Gaps.place(lsn));
            }
        }
        selection.match(catalog).forEach(chosen::putIfAbsent);
        selected.forEach(
                table -> followed.put(table.id(), new Followed(table.name(), table.start(), firstInstance(table))));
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

    private static int firstInstance(Table table) {
        return table.oldest().instance().id();
    }

    /** The instances with which followed tables will join after the LSN. */
    public List<Integer> joining(Lsn lsn) {
        return followed.values().stream()
                .filter(known -> known.start().isAfter(lsn))
                .map(Followed::instanceId)
                .toList();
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
     * For a position with this same selection: the tables that covered it then must be those that cover it now, and the
     * instances that it was waiting for must still be there.
     */
    public void resume(Catalog catalog, Lsn lsn, Digest covered, List<Integer> joining) {
        Renames.outsideDigest(
                        selection,
                        catalog,
                        lsn,
                        table -> paused.contains(table.id()) || joining.contains(firstInstance(table)))
                .forEach(this::choose);
        List<Table> late =
                selected(catalog).stream().filter(table -> !table.covers(lsn)).toList();
        late.stream().filter(table -> !table.isWhole()).findFirst().ifPresent(table -> {
            throw Gaps.of(table, Gaps.place(lsn));
        });
        Digest missing = covered.minus(digest(covering(catalog, lsn)));
        if (!missing.equals(Digest.EMPTY)) {
            Renames.explain(missing, selection, catalog, lsn)
                    .orElseThrow(() -> blame(missing, late, catalog, lsn))
                    .forEach(this::choose);
        }
        List<Table> unawaited = late.stream()
                .filter(table -> !joining.contains(firstInstance(table)))
                .toList();
        if (late.size() - unawaited.size() < joining.size()
                || selected(catalog).size() + paused.size() < selection.namedTables()) {
            throw blame(Digest.EMPTY, unawaited, catalog, lsn);
        }
    }

    private void choose(int tableId, TableSelection filters) {
        chosen.put(tableId, filters);
        layout = -1;
    }

    /** For a position of which some tables are to be snapshotted: no other that covered it may have gone. */
    public void requireNoneLost(Catalog catalog, Lsn lsn, Digest covered) {
        if (covering(catalog, lsn).size() + paused.size() < covered.count()) {
            throw Gaps.unnamed(lsn);
        }
    }

    private TailraceException blame(Digest missing, List<Table> late, Catalog catalog, Lsn lsn) {
        List<Table> uncovering =
                selection.visible(catalog).filter(table -> !table.covers(lsn)).toList();
        return Renames.findFew(missing, uncovering, table -> Digest.of(table.id()))
                .map(lost -> Gaps.of(lost.get(0), Gaps.place(lsn)))
                .or(() -> selection.unmatchedNames(catalog).stream()
                        .findFirst()
                        .map(entry -> Gaps.gone(entry.name(), lsn)))
                // A table that was dropped and made again has a new id.
                .or(() -> late.stream().findFirst().map(table -> Gaps.of(table, Gaps.place(lsn))))
                .orElseGet(() -> Gaps.unnamed(lsn));
    }

    private List<Table> covering(Catalog catalog, Lsn lsn) {
        return selected(catalog).stream().filter(table -> table.covers(lsn)).toList();
    }

    public Digest digest(Catalog catalog, Lsn lsn) {
        return digest(covering(catalog, lsn));
    }

    static Digest digest(List<Table> tables) {
        return tables.stream().map(table -> Digest.of(table.id())).reduce(Digest.EMPTY, Digest::plus);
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
