package dev.tailrace.service.sqlserver;

import dev.tailrace.service.catalog.ColumnType;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.sql.SqlRow;
import dev.tailrace.service.sql.SqlSession;
import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The catalog rows that describe some capture instances, each kind grouped by object id. They are joined in Java, as
 * names in {@code sys} and in {@code cdc} can have different collations.
 */
record Metadata(
        Map<Integer, List<SqlRow>> captured,
        Map<Integer, List<SqlRow>> keys,
        Map<Integer, List<SqlRow>> history,
        Map<Integer, List<SqlRow>> columns,
        Map<Integer, List<SqlRow>> descending,
        Set<Integer> partitioned) {
    private static final String IN_RANGE = " object_id >= @P1 AND object_id <= @P2";
    private static final String SOURCES = "(SELECT source_object_id FROM cdc.change_tables WHERE" + IN_RANGE + ")";
    private static final String CAPTURED = "SELECT object_id, column_name, column_id, is_computed"
            + " FROM cdc.captured_columns WHERE" + IN_RANGE + " ORDER BY object_id, column_ordinal";
    private static final String KEYS = "SELECT object_id, column_id FROM cdc.index_columns WHERE" + IN_RANGE
            + " ORDER BY object_id, index_ordinal";
    private static final String HISTORY = "SELECT object_id, ddl_lsn,"
            + " CASE WHEN LOWER(ddl_command) LIKE N'%drop%' THEN ddl_command ELSE N'' END"
            + " FROM cdc.ddl_history WHERE" + IN_RANGE + " ORDER BY object_id, ddl_lsn";

    /** An alias type, whose id is 256 or more, goes by its base type. A CLR type has none. */
    private static final String COLUMNS = """
            SELECT object_id, column_id, name,
              TYPE_NAME(CASE WHEN user_type_id < 256 OR system_type_id = 240 THEN user_type_id ELSE system_type_id END),
              max_length, [precision], scale, collation_name, is_nullable, is_masked
            FROM sys.columns WHERE object_id IN (
              SELECT object_id FROM cdc.change_tables WHERE%1$s
              UNION SELECT source_object_id FROM cdc.change_tables WHERE%1$s)
            ORDER BY object_id, column_id""".formatted(IN_RANGE);

    private static final String DESCENDING = "SELECT k.object_id, k.column_id FROM sys.index_columns AS k"
            + " JOIN sys.indexes AS i ON i.object_id = k.object_id AND i.index_id = k.index_id"
            + " WHERE i.is_primary_key = 1 AND k.is_descending_key = 1 AND k.object_id IN " + SOURCES;

    private static final String PARTITIONED =
            "SELECT object_id FROM sys.partitions WHERE partition_number = 2 AND object_id IN " + SOURCES;

    /** The instances must be in the order of their ids. */
    static Uni<Metadata> read(SqlSession sql, List<Outline.Structure> instances) {
        List<Long> range =
                List.of((long) instances.get(0).id(), (long) instances.getLast().id());
        return Steps.each(
                        List.of(CAPTURED, KEYS, HISTORY, COLUMNS, DESCENDING, PARTITIONED),
                        text -> sql.query(text, range)
                                .map(rows -> rows.stream().collect(Collectors.groupingBy(row -> row.integer(0)))))
                .map(kinds -> new Metadata(
                        kinds.get(0),
                        kinds.get(1),
                        kinds.get(2),
                        kinds.get(3),
                        kinds.get(4),
                        kinds.get(5).keySet()));
    }

    record Captured(String name, int sourceId, boolean computed) {}

    record Declared(int id, String name, ColumnType type, boolean nullable, boolean masked) {}

    /** The command is empty unless it might drop something. */
    record Recorded(Lsn lsn, String command) {}

    List<Captured> capturedBy(int instanceId) {
        return each(captured, instanceId, row -> new Captured(row.text(1), row.integer(2), row.flag(3)));
    }

    /** The ids of the source columns. */
    List<Integer> keyOf(int instanceId) {
        return each(keys, instanceId, row -> row.integer(1));
    }

    /** The ids of the columns that the table's primary key sorts backwards. */
    List<Integer> descendingOf(int tableId) {
        return each(descending, tableId, row -> row.integer(1));
    }

    List<Recorded> historyOf(int instanceId) {
        return each(history, instanceId, row -> new Recorded(Lsn.of(row.bytes(1)), row.text(2)));
    }

    List<Declared> columnsOf(int objectId) {
        return each(columns, objectId, row -> {
            ColumnType type = new ColumnType(
                    row.optional(3, String.class).orElse("unknown"),
                    row.integer(4),
                    row.integer(5),
                    row.integer(6),
                    row.optional(7, String.class).orElse(""));
            return new Declared(row.integer(1), row.text(2), type, row.flag(8), row.flag(9));
        });
    }

    private static <T> List<T> each(Map<Integer, List<SqlRow>> rows, int id, Function<SqlRow, T> read) {
        return rows.getOrDefault(id, List.of()).stream().map(read).toList();
    }
}
