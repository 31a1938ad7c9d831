package dev.tailrace.sandbox.catalog;

import java.util.stream.Stream;

/** What the sandbox stands in for. */
public enum Platform {
    SQL_SERVER(3, "Developer Edition (64-bit)"),
    EXPRESS(4, "Express Edition (64-bit)"),
    AZURE_SQL(5, "SQL Azure"),
    RDS(2, "Standard Edition (64-bit)"),
    CLOUD_SQL(2, "Standard Edition (64-bit)");

    public final int engineEdition;
    public final String edition;

    Platform(int engineEdition, String edition) {
        this.engineEdition = engineEdition;
        this.edition = edition;
    }

    /** Reads a name such as {@code azure-sql}. */
    public static Platform named(String name) {
        return Stream.of(values())
                .filter(each -> each.name().equalsIgnoreCase(name.strip().replace('-', '_')))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "The platform must be sql-server, express, azure-sql, rds or cloud-sql, not " + name));
    }
}
