package dev.tailrace.service.sqlserver;

import dev.tailrace.service.catalog.TableName;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.sql.SqlRow;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A capture instance's row in the one statement that follows every read. Whatever could change how the instance is read
 * changes its {@link Structure}. It calls no function on a source table, as that would wait out an index rebuild's lock.
 */
record Outline(Lsn start, boolean whole, Structure structure) {
    static final String SQL = """
            SELECT ct.start_lsn,
              CASE WHEN m.tran_id = 0x00 AND m.tran_end_time = ct.create_date THEN 1
                WHEN m.start_lsn IS NOT NULL THEN 0
                WHEN ct.start_lsn < (SELECT MAX(start_lsn) FROM cdc.lsn_time_mapping) THEN 0 ELSE 1 END,
              ct.object_id, ct.source_object_id, ct.capture_instance, ct.create_date,
              SCHEMA_NAME(s.schema_id), s.name,
              CASE WHEN IS_MEMBER(ct.role_name) = 1 OR IS_MEMBER('db_owner') = 1 OR IS_SRVROLEMEMBER('sysadmin') = 1
                THEN NULL ELSE ct.role_name END,
              HAS_PERMS_BY_NAME('cdc.' + QUOTENAME(ct.capture_instance + '_CT'), 'OBJECT', 'SELECT'),
              HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), 'DATABASE', 'UNMASK'),
              ct.partition_switch,
              s.modify_date, c.modify_date, (SELECT COUNT(*) FROM cdc.ddl_history AS h WHERE h.object_id = ct.object_id)
            FROM cdc.change_tables AS ct
            LEFT JOIN cdc.lsn_time_mapping AS m ON m.start_lsn = ct.start_lsn
            LEFT JOIN sys.objects AS s ON s.object_id = ct.source_object_id
            LEFT JOIN sys.objects AS c ON c.object_id = ct.object_id
            ORDER BY ct.object_id""";

    /**
     * @param table absent if the login may not see the source table
     * @param missingRole the gating role, if the login is not in it
     * @param stamps values that move with every ALTER of the table or its change table
     */
    record Structure(
            int id,
            int tableId,
            String name,
            LocalDateTime created,
            Optional<TableName> table,
            Optional<String> missingRole,
            boolean granted,
            boolean unmasked,
            boolean maySwitch,
            List<@Nullable Object> stamps) {}

    static Outline of(SqlRow row) {
        Lsn start = row.optional(0, byte[].class).map(Lsn::of).orElse(Lsn.ZERO);
        boolean pending = start.equals(Lsn.ZERO);
        return new Outline(
                pending ? Lsn.MAX : start,
                pending || row.flag(1),
                new Structure(
                        row.integer(2),
                        row.integer(3),
                        row.text(4),
                        row.get(5, LocalDateTime.class),
                        row.optional(6, String.class)
                                .flatMap(schema ->
                                        row.optional(7, String.class).map(name -> new TableName(schema, name))),
                        row.optional(8, String.class),
                        row.flag(9),
                        row.flag(10),
                        row.flag(11),
                        row.from(12)));
    }
}
