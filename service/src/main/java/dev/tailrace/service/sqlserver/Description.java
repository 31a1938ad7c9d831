package dev.tailrace.service.sqlserver;

import dev.tailrace.service.catalog.Column;
import dev.tailrace.service.catalog.ColumnType;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.catalog.Shape;
import dev.tailrace.service.catalog.Table;
import dev.tailrace.service.catalog.TableName;
import dev.tailrace.service.catalog.TableSettings;
import dev.tailrace.service.position.Lsn;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** What the catalog rows of one capture instance come to. */
record Description(Instance instance, List<Table.Alteration> ddl) {
    private static final ColumnType UNSEEN = new ColumnType("unknown", 0, 0, 0, "");

    /** The instance's schema id is 0. */
    static Description of(Outline.Structure structure, Metadata metadata, Optional<TableSettings> settings) {
        TableName table = structure.table().orElse(new TableName("cdc", structure.name() + "_CT"));
        Map<String, Metadata.Declared> stored = index(metadata.columnsOf(structure.id()), Metadata.Declared::name);
        Map<Integer, Metadata.Declared> source = index(metadata.columnsOf(structure.tableId()), Metadata.Declared::id);
        List<Metadata.Recorded> history = metadata.historyOf(structure.id());

        List<Column> columns = new ArrayList<>();
        boolean retyping = false;
        for (Metadata.Captured captured : metadata.capturedBy(structure.id())) {
            Metadata.Declared inLog = stored.get(captured.name());
            Metadata.Declared inTable = source.remove(captured.sourceId());
            // Keys are compared in the source table, so it is that column's collation that counts.
            ColumnType type =
                    inLog == null ? UNSEEN : inLog.type().collatedAs((inTable == null ? inLog : inTable).type());
            boolean masked = (inLog != null && inLog.masked()) || (inTable != null && inTable.masked());
            retyping |= inTable != null && !captured.computed() && !readAlike(type, inTable.type());
            columns.add(new Column(
                    captured.name(),
                    captured.sourceId(),
                    type,
                    inTable == null || inTable.nullable(),
                    captured.computed(),
                    inTable == null,
                    captured.computed() ? Lsn.ZERO : inTable == null ? droppedAt(captured.name(), history) : Lsn.MAX,
                    captured.computed()
                            ? Optional.empty()
                            : problem(table, captured.name(), type, masked && !structure.unmasked())));
        }

        List<String> keyNames = settings.map(TableSettings::key).orElse(List.of());
        List<Integer> sourceIds = columns.stream().map(Column::sourceId).toList();
        List<Integer> key = keyNames.isEmpty()
                ? metadata.keyOf(structure.id()).stream()
                        .map(sourceIds::indexOf)
                        .toList()
                : keyNames.stream()
                        .map(name -> Shape.indexOf(columns, name).orElse(-1))
                        .toList();
        Shape shape = new Shape(
                List.copyOf(columns),
                key.contains(-1) ? List.of() : key,
                metadata.descendingOf(structure.tableId()).stream()
                        .map(sourceIds::indexOf)
                        .sorted()
                        .toList(),
                keyNames.isEmpty(),
                source.values().stream().map(Metadata.Declared::name).toList(),
                structure.maySwitch() && metadata.partitioned().contains(structure.tableId()),
                retyping);
        Optional<String> problem = problem(structure, table)
                .or(() -> Optional.of(
                                "The change table of " + table
                                        + " has no __$command_id, which the order of changes needs. Update SQL Server, and run sys.sp_cdc_vupgrade.")
                        .filter(text -> !stored.containsKey("__$command_id")))
                .or(() -> Optional.of(
                                "The source's settings give %s the key column %s, which is not captured. Correct the setting.")
                        .filter(text -> !keyNames.isEmpty() && key.contains(-1))
                        .map(text -> text.formatted(table, keyNames.get(key.indexOf(-1)))));
        return new Description(
                new Instance(0, structure.id(), structure.name(), structure.tableId(), table, shape, problem),
                history.stream()
                        .map(recorded -> new Table.Alteration(recorded.lsn(), structure.id()))
                        .toList());
    }

    private static Optional<String> problem(Outline.Structure structure, TableName table) {
        if (structure.table().isEmpty()) {
            return Optional.of("The source's login cannot see the table of capture instance " + structure.name()
                    + ". Grant it SELECT on that table, or select other tables by name.");
        }
        if (!structure.granted()) {
            return Optional.of(
                    "The source's login may not read the changes of " + table + ". Grant it SELECT ON SCHEMA::cdc.");
        }
        return structure
                .missingRole()
                .map(role ->
                        "The changes of %s are gated by a role. Run ALTER ROLE %s ADD MEMBER for the source's login."
                                .formatted(table, TableName.quote(role)));
    }

    private static Optional<String> problem(TableName table, String column, ColumnType type, boolean masked) {
        String name = "Column " + column + " of " + table;
        if (type.kind() == ColumnType.Kind.UNKNOWN) {
            return Optional.of(name + " has the type " + type.name()
                    + ", which Tailrace does not know. Select the other columns.");
        }
        return masked
                ? Optional.of(name + " is masked. Grant the source's login UNMASK, or select the other columns.")
                : Optional.empty();
    }

    /**
     * A NULL in a dropped column is real only before the drop, which the history records as text alone. An earlier
     * statement that drops something else and names the column makes real NULLs unavailable, never the reverse. With no
     * such statement, capture has not got there yet.
     */
    private static Lsn droppedAt(String column, List<Metadata.Recorded> history) {
        Pattern name = Pattern.compile(
                "(?<!\\w)" + Pattern.quote(unescaped(column)) + "(?!\\w)",
                Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
        return history.stream()
                .filter(recorded -> name.matcher(unescaped(recorded.command())).find())
                .map(Metadata.Recorded::lsn)
                .findFirst()
                .orElse(Lsn.MAX);
    }

    private static String unescaped(String text) {
        return text.replaceAll("([\\]\"])\\1+", "$1");
    }

    /** Whether the expression that reads the first type also reads the second whole. */
    private static boolean readAlike(ColumnType stored, ColumnType source) {
        return stored.kind() == source.kind()
                && stored.isLarge() == source.isLarge()
                && stored.isNational() == source.isNational()
                && stored.scale() == source.scale()
                && stored.maxBytes() >= source.maxBytes();
    }

    private static <K> Map<K, Metadata.Declared> index(
            List<Metadata.Declared> columns, Function<Metadata.Declared, K> key) {
        Map<K, Metadata.Declared> index = new LinkedHashMap<>();
        columns.forEach(column -> index.put(key.apply(column), column));
        return index;
    }
}
