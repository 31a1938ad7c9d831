package dev.tailrace.service.admin;

/** Where SQL Server runs, as far as that changes how capture is set up. */
public enum Platform {
    SQL_SERVER("SQL Server", ""),
    AZURE_SQL_DATABASE("Azure SQL Database", ""),
    MANAGED_INSTANCE("Azure SQL Managed Instance", ""),
    AMAZON_RDS("Amazon RDS", "rds"),
    CLOUD_SQL("Google Cloud SQL", "gcloudsql");

    private final String title;
    private final String procedurePrefix;

    Platform(String title, String procedurePrefix) {
        this.title = title;
        this.procedurePrefix = procedurePrefix;
    }

    /** Azure SQL Database has a scheduler of its own instead, and no msdb. */
    public boolean hasAgent() {
        return this != AZURE_SQL_DATABASE;
    }

    public String enable(String database) {
        return call("enable", database);
    }

    String disable(String database) {
        return call("disable", database);
    }

    private String call(String verb, String database) {
        return procedurePrefix.isEmpty()
                ? "EXEC sys.sp_cdc_" + verb + "_db;"
                : "EXEC msdb.dbo.%s_cdc_%s_db %s;".formatted(procedurePrefix, verb, Tsql.literal(database));
    }

    @Override
    public String toString() {
        return title;
    }
}
