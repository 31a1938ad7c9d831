package dev.tailrace.service.admin;

import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.sql.SqlRow;
import io.smallrye.mutiny.Uni;

/**
 * The server and the database, as a login finds them.
 *
 * @param engine {@code SERVERPROPERTY('EngineEdition')}
 * @param owner whether the login is in db_owner, or a sysadmin
 * @param seesAll whether a table that it cannot see does not exist
 */
public record Server(
        Platform platform,
        int engine,
        String edition,
        String version,
        String database,
        String collation,
        boolean enabled,
        boolean owner,
        boolean seesAll) {
    private static final String FACTS = """
            SELECT CAST(SERVERPROPERTY('EngineEdition') AS int), CAST(SERVERPROPERTY('Edition') AS nvarchar(128)),
              CAST(SERVERPROPERTY('ProductVersion') AS nvarchar(128)), name, is_cdc_enabled,
              CASE WHEN IS_MEMBER('db_owner') = 1 OR IS_SRVROLEMEMBER('sysadmin') = 1 THEN 1 ELSE 0 END,
              HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), 'DATABASE', 'VIEW DEFINITION'),
              HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), 'DATABASE', 'SELECT'), collation_name
            FROM sys.databases WHERE name = DB_NAME()""";

    /** Not every login sees a host's procedures, so its own database counts as a sign too. */
    private static final String HOST = """
            SELECT COALESCE(DB_ID('rdsadmin'), OBJECT_ID('msdb.dbo.rds_cdc_enable_db')),
              COALESCE(DB_ID('gcloud_cloudsqladmin'), OBJECT_ID('msdb.dbo.gcloudsql_cdc_enable_db'))""";

    public static Uni<Server> read(Login login) {
        return login.row(FACTS)
                .chain(row -> platform(login, row.integer(0))
                        .map(platform -> new Server(
                                platform,
                                row.integer(0),
                                row.text(1),
                                row.text(2),
                                row.text(3),
                                row.optional(8, String.class).orElse(""),
                                row.flag(4),
                                row.flag(5),
                                row.flag(5) || row.flag(6) || row.flag(7))));
    }

    private static Uni<Platform> platform(Login login, int engine) {
        return switch (engine) {
            case 5 -> Steps.just(Platform.AZURE_SQL_DATABASE);
            case 8 -> Steps.just(Platform.MANAGED_INSTANCE);
            default ->
                login.ifAllowed(HOST)
                        .map(rows -> rows.map(found -> host(found.get(0))).orElse(Platform.SQL_SERVER));
        };
    }

    private static Platform host(SqlRow signs) {
        return signs.get(0) != null
                ? Platform.AMAZON_RDS
                : signs.get(1) != null ? Platform.CLOUD_SQL : Platform.SQL_SERVER;
    }

    @Override
    public String toString() {
        return platform + ", " + edition + ", " + version;
    }
}
