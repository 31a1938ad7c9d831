package dev.tailrace.service.doctor;

import dev.tailrace.service.admin.CdcInstance;
import dev.tailrace.service.admin.Login;
import dev.tailrace.service.admin.Observed;
import dev.tailrace.service.admin.Platform;
import dev.tailrace.service.admin.Server;
import dev.tailrace.service.admin.Tsql;
import dev.tailrace.service.catalog.TableName;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.v1.Finding;
import io.smallrye.mutiny.Uni;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Whether the server and the database can capture at all. */
record ServerChecks(Login login, Observed observed) {
    private static final Set<Integer> CAPABLE_ENGINES = Set.of(2, 3, 5, 8, 9);
    private static final Set<String> SMALL_TIERS = Set.of("basic", "s0", "s1", "s2");
    private static final Pattern TOO_OLD = Pattern.compile("(\\d|1[0-2])\\..*|13\\.0\\.[0-4]\\d{3}\\..*");

    /** CDC's procedures run as dbo, which fails when no login has that user's SID. */
    private static final String OWNER = "SELECT SUSER_SNAME(sid), HAS_PERMS_BY_NAME(NULL, NULL, 'VIEW ANY DEFINITION'),"
            + " SUSER_SNAME(0x01) FROM sys.database_principals WHERE principal_id = 1";

    private static final String AGENT = "SELECT status FROM sys.dm_server_services"
            + " WHERE LOWER(filename) LIKE N'%sqlagent%' OR LOWER(servicename) LIKE N'%agent (%'";
    private static final int RUNNING = 4;

    Uni<Finding> edition() {
        Server server = observed.server();
        if (!CAPABLE_ENGINES.contains(server.engine()) || server.edition().startsWith("Web")) {
            return Steps.just(Check.EDITION.problem(
                    server.edition() + " has no Change Data Capture.",
                    "Use Standard, Enterprise or Developer edition."));
        }
        if (server.platform() == Platform.AZURE_SQL_DATABASE) {
            return login.row("SELECT CAST(DATABASEPROPERTYEX(DB_NAME(), 'ServiceObjective') AS nvarchar(128))")
                    .map(row -> row.optional(0, String.class)
                            .filter(tier -> SMALL_TIERS.contains(tier.toLowerCase(Locale.ROOT)))
                            .map(tier -> Check.EDITION.problem(
                                    "The tier " + tier + " has no Change Data Capture.",
                                    "Scale to S3 or higher, or to a vCore tier."))
                            .orElse(Check.EDITION.ok(server + ".")));
        }
        return Steps.just(
                server.platform() != Platform.MANAGED_INSTANCE
                                && TOO_OLD.matcher(server.version()).matches()
                        ? Check.EDITION.problem(
                                "Version " + server.version() + " is too old.", "Use SQL Server 2016 SP2 or later.")
                        : Check.EDITION.ok(server + "."));
    }

    Finding cdc() {
        Server server = observed.server();
        String fix = "Run 'tailrace enable TABLE' or 'tailrace apply'. With --plan they print the T-SQL.";
        if (!server.enabled()) {
            return Check.CDC.problem(
                    "CDC is off in database " + server.database() + ".",
                    fix,
                    Tsql.use(server.database()),
                    server.platform().enable(server.database()));
        }
        if (observed.blind()) {
            return Check.CDC.ok("CDC is on in database " + server.database() + ".");
        }
        long tables = observed.instances().stream()
                .map(CdcInstance::tableId)
                .distinct()
                .count();
        return tables == 0
                ? Check.CDC.problem("CDC is on, but no table is captured.", fix)
                : Check.CDC.ok("CDC is on for " + tables + (tables == 1 ? " table." : " tables."));
    }

    Uni<Finding> owner() {
        Server server = observed.server();
        if (server.platform() != Platform.SQL_SERVER) {
            return Steps.just(Check.OWNER.ok(server.platform() + " looks after the owner."));
        }
        return login.row(OWNER)
                .map(row -> row.optional(0, String.class)
                        .map(owner -> Check.OWNER.ok("The database's owner is " + owner + "."))
                        .orElseGet(() -> row.flag(1)
                                ? Check.OWNER.problem(
                                        "The database's owner is no login of this server, so CDC fails with error 15517.",
                                        "Give the database an owner.",
                                        Tsql.statement("ALTER AUTHORIZATION ON DATABASE::%s TO %s"
                                                .formatted(
                                                        TableName.quote(server.database()),
                                                        TableName.quote(row.optional(2, String.class)
                                                                .orElse("sa")))))
                                : Check.OWNER.closed("other logins", "VIEW ANY DEFINITION")));
    }

    Uni<Finding> agent() {
        Platform platform = observed.server().platform();
        if (platform != Platform.SQL_SERVER) {
            return Steps.just(Check.AGENT.ok(platform + " runs the jobs itself."));
        }
        return login.ifAllowed(AGENT).map(rows -> {
            if (rows.isEmpty()) {
                return Check.AGENT.closed("sys.dm_server_services", "VIEW SERVER STATE");
            }
            if (rows.get().isEmpty()) {
                return Check.AGENT.unchecked(
                        "The server does not list Agent among its services.", "Go by capture-job.");
            }
            return rows.get().get(0).integer(0) == RUNNING
                    ? Check.AGENT.ok("SQL Server Agent is running.")
                    : Check.AGENT.problem(
                            "SQL Server Agent is not running, so nothing is captured.",
                            "Start it, and have it start automatically. On Linux set sqlagent.enabled, and in a container MSSQL_AGENT_ENABLED=true.");
        });
    }
}
