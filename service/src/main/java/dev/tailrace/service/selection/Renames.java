package dev.tailrace.service.selection;

import dev.tailrace.service.catalog.Catalog;
import dev.tailrace.service.catalog.Table;
import dev.tailrace.service.position.Digest;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.v1.TableSelection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the tables that were renamed into or out of a selection while its subscriber was away, from the amount by which
 * the position's digest differs.
 */
final class Renames {
    private Renames() {}

    /**
     * Returns the filters, by table id, of tables that were renamed out and are to be followed still; or nothing if no
     * such renames explain the difference.
     */
    static Optional<Map<Integer, TableSelection>> explain(
            Digest missing, Selection selection, Catalog catalog, Lsn lsn) {
        Set<Integer> matched = selection.match(catalog).keySet();
        List<Table> covering =
                selection.visible(catalog).filter(table -> table.covers(lsn)).toList();
        List<Table> byInstanceName = covering.stream()
                .filter(table -> !matched.contains(table.id())
                        && !formerEntries(selection, table).isEmpty())
                .toList();
        Function<Table, Digest> share = table ->
                matched.contains(table.id()) ? Digest.EMPTY.minus(Digest.of(table.id())) : Digest.of(table.id());
        Digest rest = missing.minus(Coverage.digest(byInstanceName));
        Optional<List<Table>> renamed = rest.equals(Digest.EMPTY)
                ? Optional.of(byInstanceName)
                : findFew(missing, covering, share)
                        .or(() -> findFew(rest, covering, share)
                                .map(few -> Stream.concat(byInstanceName.stream(), few.stream())
                                        .toList()));
        if (renamed.isEmpty()) {
            return Optional.empty();
        }
        Map<Integer, TableSelection> kept = new HashMap<>();
        for (Table table : renamed.get()) {
            if (!matched.contains(table.id())) {
                Optional<TableSelection> filters = formerFilters(selection, catalog, table);
                if (filters.isEmpty()) {
                    return Optional.empty();
                }
                kept.put(table.id(), filters.get());
            }
        }
        return Optional.of(kept);
    }

    /**
     * Returns the filters, by table id, of tables that were renamed out and that the digest does not count: those known
     * to be selected, and those that start after the LSN with an instance that shows their former name.
     */
    static Map<Integer, TableSelection> outsideDigest(
            Selection selection, Catalog catalog, Lsn lsn, Predicate<Table> known) {
        Set<Integer> matched = selection.match(catalog).keySet();
        List<Selection.Entry> unmatched = selection.unmatchedNames(catalog);
        Map<Integer, TableSelection> kept = new HashMap<>();
        selection
                .visible(catalog)
                .filter(table -> !matched.contains(table.id()))
                .filter(table -> known.test(table)
                        || (!table.covers(lsn) && unmatched.stream().anyMatch(entry -> table.wasNamed(entry.name()))))
                .forEach(table -> formerFilters(selection, catalog, table).ifPresent(its -> kept.put(table.id(), its)));
        return kept;
    }

    private static Optional<TableSelection> formerFilters(Selection selection, Catalog catalog, Table table) {
        return only(formerEntries(selection, table))
                .or(() -> only(selection.unmatchedNames(catalog)))
                .or(() -> only(selection.entries()));
    }

    /** The one or two tables whose shares add up to the digest. */
    static Optional<List<Table>> findFew(Digest digest, List<Table> tables, Function<Table, Digest> share) {
        Map<Digest, Table> byShare = tables.stream().collect(Collectors.toMap(share, table -> table));
        return Optional.ofNullable(byShare.get(digest))
                .map(List::of)
                .or(() -> tables.stream()
                        .flatMap(one -> Stream.ofNullable(byShare.get(digest.minus(share.apply(one))))
                                .map(other -> List.of(one, other)))
                        .findFirst());
    }

    private static List<Selection.Entry> formerEntries(Selection selection, Table table) {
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
