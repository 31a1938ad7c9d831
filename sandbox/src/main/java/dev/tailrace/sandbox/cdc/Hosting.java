package dev.tailrace.sandbox.cdc;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.catalog.Access;
import dev.tailrace.sandbox.catalog.Columns;
import dev.tailrace.sandbox.catalog.Context;
import dev.tailrace.sandbox.catalog.Database;
import dev.tailrace.sandbox.catalog.Platform;
import dev.tailrace.sandbox.catalog.Routine;
import dev.tailrace.sandbox.engine.Extension.Host;
import dev.tailrace.sandbox.types.Errors;
import dev.tailrace.sandbox.types.Types;
import java.util.List;

/** What differs by platform: SQL Server Agent, and the hosts' own procedures. */
final class Hosting {
    private Hosting() {}

    static void register(Captures captures) {
        Platform platform = captures.host.platform();
        if (platform != Platform.AZURE_SQL) {
            agent(captures);
        }
        if (platform == Platform.RDS) {
            procedures(captures, "rds", "rdsadmin");
        } else if (platform == Platform.CLOUD_SQL) {
            procedures(captures, "gcloudsql", "gcloud_cloudsqladmin");
        }
    }

    private static void agent(Captures captures) {
        Host host = captures.host;
        var columns =
                Columns.of("servicename nvarchar(256), status int, status_desc nvarchar(256), filename nvarchar(256)");
        host.register("sys", "dm_server_services", new Routine.TableFunction(List.of(), columns, (context, none) -> {
            if (!context.hasOnServer("VIEW SERVER STATE")) {
                throw new SqlError(
                        300, 14, "VIEW SERVER STATE permission was denied on object 'server', database 'master'.");
            }
            boolean up = host.agent().get();
            return List.of(
                    Sql.row("SQL Server (MSSQLSERVER)", 4, "Running", "sqlservr.exe"),
                    Sql.row("SQL Server Agent (MSSQLSERVER)", up ? 4 : 1, up ? "Running" : "Stopped", "SQLAGENT.EXE"));
        }));
        host.register(
                "sandbox",
                "set_agent",
                new Routine.Procedure(
                        List.of(Routine.Parameter.required("@running", Types.BIT)), (context, a, results) -> {
                            Captures.requireSysadmin(context);
                            host.agent().set(Boolean.TRUE.equals(a[0]));
                            captures.all()
                                    .forEach(capture ->
                                            capture.jobs.followAgent().run());
                        }));
    }

    /** Nobody is a sysadmin there, so the host's procedures act as one for a member of db_owner. */
    private static void procedures(Captures captures, String prefix, String ownDatabase) {
        captures.host.run(find(captures, "msdb"), msdb -> {
            msdb.query("CREATE DATABASE " + ownDatabase);
            define(captures, msdb, prefix + "_cdc_enable_db", "EXEC sys.sp_cdc_enable_db");
            define(captures, msdb, prefix + "_cdc_disable_db", "EXEC sys.sp_cdc_disable_db");
            return msdb;
        });
    }

    private static void define(Captures captures, Context msdb, String name, String statement) {
        var parameters = List.of(Routine.Parameter.required("@db_name", Types.SYSNAME));
        msdb.define("dbo", name, new Routine.Procedure(parameters, (context, a, results) -> {
            Database target = find(captures, Sql.text(a[0]));
            String login = Sql.text(Sql.value(context, "SELECT SUSER_SNAME()"));
            if (!new Access(target, login, context.access().sysadmin()).owner()) {
                throw Errors.notAllowed();
            }
            captures.host.run(target, there -> there.query(statement));
        }));
        msdb.query("GRANT EXECUTE ON dbo." + name + " TO public");
    }

    private static Database find(Captures captures, String name) {
        return captures.host.databases().stream()
                .filter(database -> database.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> Errors.noDatabase(name));
    }
}
