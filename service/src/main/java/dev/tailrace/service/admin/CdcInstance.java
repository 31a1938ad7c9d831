package dev.tailrace.service.admin;

import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.sql.SqlRow;
import io.smallrye.mutiny.Uni;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A row of {@code cdc.change_tables}. A name that is not set is empty.
 *
 * @param start {@link Lsn#MAX} until it is known
 * @param cleaned whether cleanup has raised its start
 * @param altered whether capture has seen the table altered since
 * @param columns the names by source column id
 */
public record CdcInstance(
        String name,
        int tableId,
        Lsn start,
        boolean netChanges,
        String role,
        String index,
        String filegroup,
        boolean maySwitch,
        boolean cleaned,
        boolean altered,
        Map<Integer, String> columns) {
    private static final String INSTANCES = """
            SELECT ct.object_id, ct.capture_instance, ct.source_object_id, ct.start_lsn, ct.supports_net_changes,
              ISNULL(ct.role_name, N''), ISNULL(ct.index_name, N''), ISNULL(ct.filegroup_name, N''), ct.partition_switch,
              (SELECT COUNT(*) FROM cdc.ddl_history AS h WHERE h.object_id = ct.object_id),
              CASE WHEN m.tran_id <> 0x00 OR m.tran_end_time <> ct.create_date THEN 1 ELSE 0 END
            FROM cdc.change_tables AS ct LEFT JOIN cdc.lsn_time_mapping AS m ON m.start_lsn = ct.start_lsn
            ORDER BY ct.create_date, ct.start_lsn""";
    private static final String COLUMNS =
            "SELECT object_id, column_id, column_name FROM cdc.captured_columns ORDER BY object_id, column_ordinal";

    /** Oldest first. Absent if the login may not read them. */
    static Uni<Optional<List<CdcInstance>>> read(Login login) {
        return Steps.each(List.of(INSTANCES, COLUMNS), login::ifAllowed)
                .map(parts -> parts.get(1)
                        .map(UserTable::byObject)
                        .flatMap(columns -> parts.get(0)
                                .map(rows -> rows.stream()
                                        .map(row -> of(row, columns.getOrDefault(row.integer(0), List.of())))
                                        .toList())));
    }

    private static CdcInstance of(SqlRow row, List<SqlRow> captured) {
        Map<Integer, String> columns = new LinkedHashMap<>();
        captured.forEach(column -> columns.put(column.integer(1), column.text(2)));
        return new CdcInstance(
                row.text(1),
                row.integer(2),
                row.optional(3, byte[].class)
                        .map(Lsn::of)
                        .filter(start -> start.isAfter(Lsn.ZERO))
                        .orElse(Lsn.MAX),
                row.flag(4),
                row.text(5),
                row.text(6),
                row.text(7),
                row.flag(8),
                row.flag(10),
                row.integer(9) > 0,
                columns);
    }
}
