package dev.tailrace.service.admin;

import com.google.common.collect.Lists;
import dev.tailrace.service.catalog.TableName;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.sql.SqlRow;
import io.smallrye.mutiny.Uni;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** A table that could be captured. */
public record UserTable(int id, TableName name, boolean partitioned, List<Field> columns, List<Key> keys) {
    private static final String USER = "(SELECT object_id FROM sys.tables WHERE is_ms_shipped = 0)";
    private static final String NAMES = """
            SELECT t.object_id, SCHEMA_NAME(t.schema_id), t.name,
              CASE WHEN EXISTS (SELECT 1 FROM sys.partitions AS p WHERE p.object_id = t.object_id AND p.partition_number = 2)
                THEN 1 ELSE 0 END
            FROM sys.tables AS t WHERE t.is_ms_shipped = 0 ORDER BY t.object_id""";

    /** Types 34, 35 and 99 are image, text and ntext, and 167 and 175 are varchar and char. */
    private static final String COLUMNS = """
            SELECT object_id, column_id, name, is_masked,
              CASE WHEN is_computed = 0 AND (max_length = -1 OR system_type_id IN (34, 35, 99)) THEN 1 ELSE 0 END,
              CASE WHEN is_computed = 0 AND system_type_id IN (35, 167, 175) THEN collation_name END
            FROM sys.columns WHERE object_id >= @P1 AND object_id <= @P2 AND object_id IN %s
            ORDER BY object_id, column_id""".formatted(USER);

    private static final String KEYS = """
            SELECT i.object_id, i.name, i.is_primary_key, c.column_id FROM sys.indexes AS i
            JOIN sys.index_columns AS c ON c.object_id = i.object_id AND c.index_id = i.index_id
            WHERE i.is_unique = 1 AND c.key_ordinal > 0 AND i.object_id >= @P1 AND i.object_id <= @P2
              AND i.object_id IN %s""".formatted(USER);

    /** Bounds the responses in a database of many tables. */
    private static final int GROUP = 200;

    /**
     * A column.
     *
     * @param collation of stored text that is not Unicode
     */
    public record Field(int id, String name, boolean masked, boolean large, Optional<String> collation) {}

    /** A unique index. */
    public record Key(String name, boolean primary, List<Integer> columns) {}

    /** Those that the login can see, in the order of their names. */
    static Uni<List<UserTable>> read(Login login) {
        return login.rows(NAMES)
                .chain(rows -> Steps.each(Lists.partition(rows, GROUP), group -> describe(login, group)))
                .map(groups -> groups.stream()
                        .flatMap(List::stream)
                        .sorted(Comparator.comparing(table -> table.name.toString()))
                        .toList());
    }

    private static Uni<List<UserTable>> describe(Login login, List<SqlRow> tables) {
        long first = tables.get(0).number(0);
        long last = tables.getLast().number(0);
        return Steps.each(
                        List.of(COLUMNS, KEYS),
                        sql -> login.rows(sql, first, last).map(UserTable::byObject))
                .map(parts -> tables.stream()
                        .map(row -> new UserTable(
                                row.integer(0),
                                new TableName(row.text(1), row.text(2)),
                                row.flag(3),
                                parts.get(0).getOrDefault(row.integer(0), List.of()).stream()
                                        .map(each -> new Field(
                                                each.integer(1),
                                                each.text(2),
                                                each.flag(3),
                                                each.flag(4),
                                                each.optional(5, String.class)))
                                        .toList(),
                                keys(parts.get(1).getOrDefault(row.integer(0), List.of()))))
                        .toList());
    }

    static Map<Integer, List<SqlRow>> byObject(List<SqlRow> rows) {
        return rows.stream().collect(Collectors.groupingBy(row -> row.integer(0)));
    }

    private static List<Key> keys(List<SqlRow> rows) {
        return rows.stream().collect(Collectors.groupingBy(row -> row.text(1))).values().stream()
                .map(index -> new Key(
                        index.get(0).text(1),
                        index.get(0).flag(2),
                        index.stream().map(row -> row.integer(3)).toList()))
                .toList();
    }

    public List<Field> capturedBy(CdcInstance instance) {
        return columns.stream()
                .filter(column -> instance.columns().containsKey(column.id))
                .toList();
    }

    /** A column that is added gets a higher id than all before it, so a gap further down was left on purpose. */
    public List<Field> after(CdcInstance instance) {
        int last = instance.columns().keySet().stream().reduce(0, Math::max);
        return columns.stream().filter(column -> column.id > last).toList();
    }
}
