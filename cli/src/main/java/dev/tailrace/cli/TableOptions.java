package dev.tailrace.cli;

import dev.tailrace.client.Operation;
import dev.tailrace.client.TableSelection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;

/** The tables and their filters. Their order matters, so they are read from the parse result, not from the fields. */
@SuppressWarnings("UnusedVariable")
final class TableOptions {
    private static final Pattern LIST_ITEM = Pattern.compile("(?:\\[(?:[^]]|]])*+]|[^,])++");

    @Option(
            names = "--table",
            paramLabel = "TABLE",
            description =
                    "A name or pattern; repeat it for more. Default: all. The next six options apply to the preceding --table, or to all if none precedes them.")
    private List<String> tables = List.of();

    @Option(names = "--operations", paramLabel = "LIST", description = "Only these of insert,update,delete.")
    private List<String> operations = List.of();

    @Option(names = "--columns", paramLabel = "LIST", description = "Only these columns.")
    private List<String> columns = List.of();

    @Option(
            names = "--when-changed",
            paramLabel = "LIST",
            description = "Only the updates that change one of these columns.")
    private List<String> whenChanged = List.of();

    @Option(names = "--only-changed", description = "In updates, only the changed columns and the key.")
    private boolean[] onlyChanged = {};

    @Option(names = "--no-before", description = "No before images.")
    private boolean[] noBefore = {};

    @Option(
            names = "--where",
            paramLabel = "CEL",
            description = "Only the rows that match, such as 'Region == \"EU\"'.")
    private List<String> where = List.of();

    static List<TableSelection> selections(CommandLine.ParseResult parsed) {
        TableSelection everything = TableSelection.of("*");
        List<TableSelection> selections = new ArrayList<>();
        Map<OptionSpec, Iterator<String>> values = new HashMap<>();
        int preceding = 0;
        for (OptionSpec option : parsed.matchedOptions()) {
            Iterator<String> rest = values.computeIfAbsent(
                    option, spec -> spec.originalStringValues().iterator());
            String value = rest.hasNext() ? rest.next() : "";
            String flag = option.longestName();
            if (flag.equals("--table")) {
                preceding = selections.size();
                for (String name : items(flag, value)) {
                    selections.add(new TableSelection(
                            name,
                            everything.operations(),
                            everything.columns(),
                            everything.whenChanged(),
                            everything.onlyChangedColumns(),
                            everything.omitBefore(),
                            everything.predicate()));
                }
            } else if (selections.isEmpty()) {
                everything = apply(flag, value, everything);
            } else {
                selections.subList(preceding, selections.size()).replaceAll(table -> apply(flag, value, table));
            }
        }
        return selections.isEmpty() && !everything.equals(TableSelection.of("*")) ? List.of(everything) : selections;
    }

    /** Splits at the commas that are not inside brackets. */
    static List<String> items(String flag, String list) {
        List<String> items = LIST_ITEM
                .matcher(list)
                .results()
                .map(item -> item.group().strip())
                .filter(item -> !item.isEmpty())
                .toList();
        if (items.isEmpty()) {
            throw new IllegalArgumentException(flag + " is empty.");
        }
        return items;
    }

    private static TableSelection apply(String flag, String value, TableSelection table) {
        return switch (flag) {
            case "--operations" ->
                table.withOperations(Stream.concat(
                                table.operations().stream(),
                                items(flag, value).stream().map(TableOptions::operation))
                        .toArray(Operation[]::new));
            case "--columns" -> table.withColumns(joined(table.columns(), items(flag, value)));
            case "--when-changed" -> table.withWhenChanged(joined(table.whenChanged(), items(flag, value)));
            case "--only-changed" -> table.withOnlyChangedColumns();
            case "--no-before" -> table.withoutBefore();
            case "--where" -> table.where(both(table.predicate(), value));
            default -> table;
        };
    }

    /** A blank one, as from a shell variable that is not set, would let every row through. */
    private static String both(String earlier, String more) {
        if (more.isBlank()) {
            throw new IllegalArgumentException("--where is empty.");
        }
        return earlier.isEmpty() ? more : "(" + earlier + ") && (" + more + ")";
    }

    private static String[] joined(List<String> earlier, List<String> more) {
        return Stream.concat(earlier.stream(), more.stream()).toArray(String[]::new);
    }

    private static Operation operation(String name) {
        return Stream.of(Operation.INSERT, Operation.UPDATE, Operation.DELETE)
                .filter(operation -> operation.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(
                        () -> new IllegalArgumentException("'" + name + "' is not one of insert, update and delete."));
    }
}
