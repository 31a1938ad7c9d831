package dev.tailrace.service.selection;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_INVALID_REQUEST;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_TABLE_NOT_FOUND;

import com.google.common.hash.Hashing;
import dev.tailrace.service.catalog.Catalog;
import dev.tailrace.service.catalog.Grants;
import dev.tailrace.service.catalog.NamePattern;
import dev.tailrace.service.catalog.Table;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.view.Views;
import dev.tailrace.v1.Operation;
import dev.tailrace.v1.Partition;
import dev.tailrace.v1.SubscribeRequest;
import dev.tailrace.v1.TableSelection;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The tables that a request names, each with its filters. */
public final class Selection {
    private static final int MAX_PARTITIONS = 256;
    private static final int MAX_ENTRIES = 1_000;
    private static final Set<Operation> FILTERABLE =
            Set.of(Operation.OPERATION_INSERT, Operation.OPERATION_UPDATE, Operation.OPERATION_DELETE);

    /** The filters have no table. */
    record Entry(NamePattern name, TableSelection filters) {}

    private final String source;
    private final Grants grants;
    private final Partition partition;
    private final List<Entry> entries;
    private long layout = -1;
    private Map<Integer, TableSelection> matched = Map.of();

    private Selection(String source, List<TableSelection> tables, Grants grants, Partition partition) {
        if (partition.getCount() < 0
                || partition.getCount() > MAX_PARTITIONS
                || partition.getIndex() < 0
                || partition.getIndex() >= Math.max(1, partition.getCount())) {
            throw invalid("There are at most " + MAX_PARTITIONS + " partitions, and their indexes count from 0.");
        }
        if (tables.size() > MAX_ENTRIES) {
            throw invalid("A request names at most " + MAX_ENTRIES + " tables. Use patterns.");
        }
        this.source = source;
        this.grants = grants;
        this.partition = partition;
        entries = tables.isEmpty()
                ? List.of(new Entry(NamePattern.parse("*"), TableSelection.getDefaultInstance()))
                : tables.stream().map(Selection::entry).toList();
        Map<String, TableSelection> seen = new HashMap<>();
        for (Entry entry : entries) {
            if (!seen.computeIfAbsent(entry.name().canonical(), _ -> entry.filters())
                    .equals(entry.filters())) {
                throw invalid(entry.name() + " is selected twice, with different filters. Use two subscriptions.");
            }
        }
    }

    public static Selection of(String source, SubscribeRequest request, Grants grants) {
        return new Selection(source, request.getTablesList(), grants, request.getPartition());
    }

    public static Selection ofNames(String source, List<String> names, Grants grants) {
        return new Selection(
                source,
                names.stream()
                        .map(name -> TableSelection.newBuilder().setTable(name).build())
                        .toList(),
                grants,
                Partition.getDefaultInstance());
    }

    private static Entry entry(TableSelection table) {
        if (!FILTERABLE.containsAll(table.getOperationsList())) {
            throw invalid("The operations that can be selected are insert, update and delete.");
        }
        return new Entry(
                NamePattern.parse(table.getTable()),
                table.toBuilder().clearTable().build());
    }

    public Grants grants() {
        return grants;
    }

    public boolean isPartitioned() {
        return partition.getCount() > 1;
    }

    /** Where this subscriber's views begin. */
    public Views noViews() {
        return Views.none(grants, partition);
    }

    /** The tables that exist for this subscriber. */
    Stream<Table> visible(Catalog catalog) {
        return catalog.tables().stream().filter(table -> grants.allows(table.name()));
    }

    /** The same for any order and spelling of the same names, in the same partition. */
    public int hash() {
        return hash(entries.stream()
                .map(entry -> entry.name().canonical())
                .sorted()
                .distinct()
                .collect(Collectors.joining(
                        "\n", "", isPartitioned() ? "\n" + partition.getIndex() + "/" + partition.getCount() : "")));
    }

    public static int hash(String text) {
        return Hashing.murmur3_32_fixed()
                .hashString(text, StandardCharsets.UTF_8)
                .asInt();
    }

    /** The filters of each table that is selected under its present name, by table id. */
    public Map<Integer, TableSelection> match(Catalog catalog) {
        if (catalog.layout() != layout) {
            Map<Integer, TableSelection> found = new LinkedHashMap<>();
            for (boolean patterns : List.of(false, true)) {
                entries.stream()
                        .filter(entry -> entry.name().isPattern() == patterns)
                        .forEach(entry -> tables(entry, catalog)
                                .forEach(table -> found.putIfAbsent(table.id(), entry.filters())));
            }
            matched = found;
            layout = catalog.layout();
        }
        return matched;
    }

    /** The selected tables in the order of their names, provided that each name is found. */
    public List<Table> require(Catalog catalog) {
        unmatchedNames(catalog).stream().findFirst().ifPresent(entry -> {
            throw notFound(entry.name(), catalog);
        });
        return match(catalog).keySet().stream()
                .map(id -> catalog.table(id).orElseThrow())
                .sorted(Comparator.comparing(table -> table.name().toString()))
                .toList();
    }

    boolean hasPatterns() {
        return entries.stream().anyMatch(entry -> entry.name().isPattern());
    }

    List<Entry> entries() {
        return entries;
    }

    List<Entry> unmatchedNames(Catalog catalog) {
        return entries.stream()
                .filter(entry ->
                        !entry.name().isPattern() && tables(entry, catalog).isEmpty())
                .toList();
    }

    /** A table that the login cannot see is matched by its instance, so that its subscribers hear of the missing grant. */
    private List<Table> tables(Entry entry, Catalog catalog) {
        NamePattern name = entry.name();
        List<Table> tables = catalog.tables().stream()
                .filter(table -> table.hidden()
                        ? table.wasNamed(name) && grants.mayBe(table)
                        : name.matches(table.name()) && grants.allows(table.name()))
                .toList();
        if (name.isPattern() || tables.size() < 2) {
            return tables;
        }
        List<Table> exact =
                tables.stream().filter(table -> name.isExactly(table.name())).toList();
        return exact.size() == 1 ? exact : List.of();
    }

    private TailraceException notFound(NamePattern name, Catalog catalog) {
        List<String> alike = visible(catalog)
                .filter(table -> name.matches(table.name()))
                .map(table -> table.name().toString())
                .toList();
        if (!alike.isEmpty()) {
            return invalid(name + " could be " + String.join(" or ", alike) + ". Write it in its exact case.");
        }
        List<String> captured = visible(catalog)
                .filter(table -> !table.hidden())
                .map(table -> table.name().toString())
                .sorted()
                .toList();
        String known = captured.isEmpty() ? "It has none" : "It has " + Gaps.some(captured);
        return TailraceException.ofTable(
                ERROR_REASON_TABLE_NOT_FOUND,
                name,
                "Source '%s' has no captured table %s that you may read. Check the name, or enable the table with sys.sp_cdc_enable_table. %s."
                        .formatted(source, name, known));
    }

    private static TailraceException invalid(String message) {
        return new TailraceException(ERROR_REASON_INVALID_REQUEST, message);
    }
}
