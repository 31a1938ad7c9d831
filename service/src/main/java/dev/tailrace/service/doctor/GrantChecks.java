package dev.tailrace.service.doctor;

import dev.tailrace.service.admin.CdcInstance;
import dev.tailrace.service.admin.Login;
import dev.tailrace.service.admin.Names;
import dev.tailrace.service.admin.Observed;
import dev.tailrace.service.admin.Tsql;
import dev.tailrace.service.admin.UserTable;
import dev.tailrace.service.catalog.TableName;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.sql.SqlRow;
import dev.tailrace.v1.Finding;
import io.smallrye.mutiny.Uni;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the login that reads still needs. The instances may have been observed by the admin login. */
record GrantChecks(Login reader, Observed observed) {
    private static final String DATABASE = """
            SELECT USER_NAME(), HAS_PERMS_BY_NAME('cdc', 'SCHEMA', 'SELECT'),
              HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), 'DATABASE', 'UNMASK'),
              CASE WHEN IS_MEMBER('db_owner') = 1 OR IS_SRVROLEMEMBER('sysadmin') = 1 THEN 1 ELSE 0 END""";
    private static final String TABLES = "SELECT object_id FROM sys.tables WHERE is_tracked_by_cdc = 1 AND"
            + " HAS_PERMS_BY_NAME(QUOTENAME(SCHEMA_NAME(schema_id)) + N'.' + QUOTENAME(name), 'OBJECT', 'SELECT') = 1";
    private static final String ROLES =
            "SELECT name FROM sys.database_principals WHERE type = 'R' AND IS_MEMBER(name) = 1";

    Uni<Finding> grants() {
        return Steps.each(List.of(DATABASE, TABLES, ROLES), reader::rows)
                .chain(rows -> reader.ifAllowed(CaptureChecks.SCANS)
                        .map(scans -> grants(rows.get(0).get(0), rows.get(1), rows.get(2), scans.isPresent())));
    }

    private Finding grants(SqlRow database, List<SqlRow> tables, List<SqlRow> roles, boolean seesScans) {
        String user = TableName.quote(database.text(0));
        Set<String> script = new LinkedHashSet<>();
        if (!database.flag(1)) {
            script.add(Tsql.statement("GRANT SELECT ON SCHEMA::cdc TO " + user));
        }
        Set<Integer> readable = tables.stream().map(row -> row.integer(0)).collect(Collectors.toSet());
        observed.captured().stream()
                .filter(table -> !readable.contains(table.id()))
                .forEach(table -> script.add(
                        Tsql.statement("GRANT SELECT ON " + table.name().quoted() + " TO " + user)));
        observed.hidden().stream()
                .filter(instance -> !readable.contains(instance.tableId()))
                .forEach(instance -> script.add(byId(instance.tableId(), user)));
        observed.instances().stream()
                .map(CdcInstance::role)
                .filter(role -> !role.isEmpty() && !database.flag(3))
                .filter(role -> roles.stream().noneMatch(row -> row.text(0).equalsIgnoreCase(role)))
                .forEach(role ->
                        script.add(Tsql.statement("ALTER ROLE " + TableName.quote(role) + " ADD MEMBER " + user)));
        boolean reads = script.isEmpty();
        if (!seesScans) {
            script.add(Tsql.statement("GRANT VIEW DATABASE STATE TO " + user));
        }
        if (script.isEmpty()) {
            return Check.GRANTS.ok("User " + database.text(0) + " has all that reading needs.");
        }
        String fix = observed.blind() ? "Run this, and then the doctor again for the tables." : "Run this.";
        return reads
                ? Check.GRANTS.warning(
                        "User " + database.text(0)
                                + " cannot see the scans, so a stopped capture job shows only after six minutes.",
                        fix,
                        batches(script))
                : Check.GRANTS.problem(
                        "User " + database.text(0) + " may not read all that is captured.", fix, batches(script));
    }

    /** For a table whose name the login cannot see. Whoever runs the script can. */
    private static String byId(int table, String user) {
        return "DECLARE @user nvarchar(300) = " + Tsql.literal(user) + "; "
                + Tsql.dynamic("N'GRANT SELECT ON ' + QUOTENAME(OBJECT_SCHEMA_NAME(" + table
                        + ")) + N'.' + QUOTENAME(OBJECT_NAME(" + table + ")) + N' TO ' + @user");
    }

    Uni<Finding> masks() {
        List<String> masked = TableChecks.columns(observed, UserTable.Field::masked);
        if (masked.isEmpty()) {
            return Steps.just(TableChecks.clean(observed, Check.MASKED_COLUMNS, "No captured column is masked."));
        }
        return reader.row(DATABASE)
                .map(row -> row.flag(2)
                        ? Check.MASKED_COLUMNS.ok("User " + row.text(0) + " may read masked columns.")
                        : Check.MASKED_COLUMNS.warning(
                                "Subscriptions that select these masked columns are refused: " + Names.list(masked)
                                        + ".",
                                "Leave the columns out, or let the reader see every masked value of the database.",
                                batches(List.of(Tsql.statement("GRANT UNMASK TO " + TableName.quote(row.text(0)))))));
    }

    private String[] batches(Collection<String> statements) {
        return Stream.concat(Stream.of(Tsql.use(observed.server().database())), statements.stream())
                .toArray(String[]::new);
    }
}
