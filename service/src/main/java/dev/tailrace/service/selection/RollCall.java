package dev.tailrace.service.selection;

import dev.tailrace.service.catalog.Catalog;
import dev.tailrace.service.catalog.NamePattern;
import dev.tailrace.service.catalog.Table;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.position.Digest;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.position.Roster;
import dev.tailrace.v1.TableSelection;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the tables of a position's roster in a catalog, whatever they are called by now. The loss of one is accepted
 * only if a table of its name is to be snapshotted, since that clears the subscriber's copy of it. So is a name that
 * has passed to another table.
 */
final class RollCall {
    /** Bounds the pairs of tables that one resume tries. */
    private static final int MOST_DISPLACED = 50;

    private final Selection selection;
    private final Catalog catalog;
    private final Lsn lsn;
    private final Roster roster;
    private final Set<Integer> waiting;
    private final Set<Integer> paused;
    private final Set<Integer> matched;
    /** The likeliest members first. */
    private final List<Table> visible;
    /** Those not yet found in a group. */
    private List<Table> candidates;

    /**
     * @param waiting the tables that waited for a snapshot at the position
     * @param paused those that do now
     */
    RollCall(
            Selection selection,
            Catalog catalog,
            Lsn lsn,
            Roster roster,
            Collection<Integer> waiting,
            Set<Integer> paused) {
        this.selection = selection;
        this.catalog = catalog;
        this.lsn = lsn;
        this.roster = roster;
        this.waiting = Set.copyOf(waiting);
        this.paused = paused;
        matched = selection.match(catalog).keySet();
        visible = catalog.tables().stream()
                .filter(table ->
                        matched.contains(table.id()) || selection.grants().allows(table.name()))
                .sorted(Comparator.comparing((Table table) -> !waited(table)).thenComparing(Table::start))
                .toList();
        candidates = visible;
    }

    /** The filters, by table id, of the tables that covered the position and were renamed out of the selection. */
    Map<Integer, TableSelection> covering() {
        List<Table> pool = candidates.stream().filter(table -> !waited(table)).toList();
        List<Table> members =
                members(roster.covering(), pool, table -> Digest.of(table.id())).orElseThrow(this::blameCovering);
        requirePaused(members.stream().filter(table -> !table.covers(lsn)).toList());
        return take(members);
    }

    /** The same for the tables that were ahead of it. Call it second. */
    Map<Integer, TableSelection> ahead() {
        return take(members(roster.ahead(), candidates, this::shareAhead).orElseThrow(this::blameName));
    }

    private Digest shareAhead(Table table) {
        return Digest.of(waited(table) ? table.id() : Coverage.firstInstance(table));
    }

    /** The group's own tables or, if some are lost, those that have its names. */
    private Optional<List<Table>> members(Roster.Group group, List<Table> pool, Function<Table, Digest> share) {
        Optional<List<Table>> own = find(group.ids(), pool, share);
        if (own.isPresent() && group(own.get(), share).equals(group)) {
            return own;
        }
        Optional<List<Table>> namesakes = find(group.names(), own.isPresent() ? visible : pool, RollCall::name);
        namesakes.ifPresent(tables -> requireSuccessorsPaused(group, tables, share));
        if (own.isPresent() && namesakes.isEmpty()) {
            requireMovedInPaused(group, own.get(), share);
        }
        return own.or(() -> namesakes);
    }

    /** For a member that has given up its name for that of another, as a staging table does. */
    private void requireMovedInPaused(Roster.Group group, List<Table> members, Function<Table, Digest> share) {
        Roster.Group now = group(members, share);
        List<Table> likelyRenamed = members.stream()
                .sorted(Comparator.comparing(
                        table -> table.wasNamed(NamePattern.parse(table.name().quoted()))))
                .limit(MOST_DISPLACED)
                .toList();
        for (Table table : members) {
            Digest id = share.apply(table);
            Digest name = name(table);
            for (Table displaced : likelyRenamed) {
                if (table.id() != displaced.id()
                        && !isPaused(table)
                        && group.differsOnlyInMove(now, id, name, share.apply(displaced), name(displaced))) {
                    throw Gaps.replaced(table, lsn);
                }
            }
        }
    }

    /** The digests point out one table that has taken another's name. Of several, they prove none to be the same. */
    private void requireSuccessorsPaused(Roster.Group group, List<Table> namesakes, Function<Table, Digest> share) {
        Roster.Group now = group(namesakes, share);
        Optional<Table> successor = namesakes.stream()
                .filter(table -> group.differsOnlyIn(now, share.apply(table), name(table)))
                .findFirst();
        if (successor.filter(table -> table.covers(lsn) && !isPaused(table)).isPresent()) {
            throw Gaps.replaced(successor.get(), lsn);
        }
        requirePaused(successor.map(List::of).orElse(namesakes));
    }

    private static Roster.Group group(List<Table> tables, Function<Table, Digest> share) {
        Roster.Group group = Roster.Group.EMPTY;
        for (Table table : tables) {
            group = group.plus(share.apply(table), name(table));
        }
        return group;
    }

    private void requirePaused(List<Table> tables) {
        List<Table> unpaused = tables.stream().filter(table -> !isPaused(table)).toList();
        if (!unpaused.isEmpty()) {
            Table latest = Collections.max(unpaused, Comparator.comparing(Table::start));
            throw latest.covers(lsn) ? Gaps.unproved(unpaused, lsn) : Gaps.of(latest, Gaps.place(lsn));
        }
    }

    private Map<Integer, TableSelection> take(List<Table> members) {
        Map<Integer, TableSelection> renamed = new HashMap<>();
        members.stream()
                .filter(table -> !matched.contains(table.id()))
                .forEach(table -> renamed.put(table.id(), formerFilters(table)));
        Set<Integer> ids = Set.copyOf(members.stream().map(Table::id).toList());
        candidates =
                candidates.stream().filter(table -> !ids.contains(table.id())).toList();
        return renamed;
    }

    private Optional<List<Table>> find(Digest digest, List<Table> pool, Function<Table, Digest> share) {
        List<Digest> shares = pool.stream().map(share).toList();
        return Stream.<Predicate<Table>>of(table -> matched.contains(table.id()) || waited(table), this::seemsSelected)
                .flatMap(selected -> Stream.of(
                        guess(pool, selected, digest.count()),
                        guess(pool, selected.and(table -> table.covers(lsn)), pool.size()),
                        guess(pool, selected.and(table -> table.covers(lsn) || isPaused(table)), pool.size()),
                        guess(pool, selected, pool.size())))
                .distinct()
                .map(guess -> Subsets.find(digest, shares, guess))
                .flatMap(Optional::stream)
                .findFirst()
                .map(members -> members.stream().mapToObj(pool::get).toList());
    }

    private static BitSet guess(List<Table> pool, Predicate<Table> likely, int most) {
        return IntStream.range(0, pool.size())
                .filter(i -> likely.test(pool.get(i)))
                .limit(most)
                .collect(BitSet::new, BitSet::set, BitSet::or);
    }

    /** Without a pattern no table is simply new, so one that starts late and was not ahead has replaced another. */
    private TailraceException blameCovering() {
        return find(roster.ahead().ids(), candidates, this::shareAhead)
                .filter(ahead -> !selection.hasPatterns())
                .flatMap(ahead -> candidates.stream()
                        .filter(table -> seemsSelected(table) && !table.covers(lsn) && !isPaused(table))
                        .filter(table -> !ahead.contains(table))
                        .findFirst())
                .map(table -> Gaps.of(table, Gaps.place(lsn)))
                .orElseGet(this::blameName);
    }

    private TailraceException blameName() {
        List<Selection.Entry> lost = selection.unmatchedNames(catalog).stream()
                .filter(entry -> selection.visible(catalog).noneMatch(table -> table.wasNamed(entry.name())))
                .toList();
        return lost.size() == 1 ? Gaps.gone(lost.get(0).name(), lsn) : Gaps.unnamed(lsn);
    }

    private boolean seemsSelected(Table table) {
        return matched.contains(table.id())
                || waited(table)
                || !formerEntries(table).isEmpty();
    }

    private boolean waited(Table table) {
        return waiting.contains(table.id());
    }

    private boolean isPaused(Table table) {
        return paused.contains(table.id());
    }

    private static Digest name(Table table) {
        return Digest.of(table.name().toString());
    }

    private TableSelection formerFilters(Table table) {
        return only(formerEntries(table))
                .or(() -> only(selection.unmatchedNames(catalog)))
                .or(() -> only(selection.entries()))
                .orElseThrow(() -> Gaps.unnamed(lsn));
    }

    private List<Selection.Entry> formerEntries(Table table) {
        return selection.entries().stream()
                .filter(entry -> table.wasNamed(entry.name()))
                .toList();
    }

    /** The filters that all of the entries share. */
    private static Optional<TableSelection> only(List<Selection.Entry> entries) {
        List<TableSelection> filters =
                entries.stream().map(Selection.Entry::filters).distinct().toList();
        return filters.size() == 1 ? Optional.of(filters.get(0)) : Optional.empty();
    }
}
