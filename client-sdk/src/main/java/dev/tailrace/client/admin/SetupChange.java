package dev.tailrace.client.admin;

import java.util.List;

/** What a database's capture should become. Names are read in any case, and a table's may be a pattern. */
public sealed interface SetupChange {
    /** Enables the database and these tables. A table that is captured differently is refused. */
    static SetupChange enable(TableSetup... tables) {
        return new Setup(List.of(tables), JobSettings.NONE, false, false);
    }

    static SetupChange jobs(JobSettings settings) {
        return new Setup(List.of(), settings, false, false);
    }

    /**
     * Enables the database and the tables, and sets the jobs.
     *
     * @param roll give a second instance to a table that is captured differently
     * @param prune disable the captured tables that are not listed
     */
    record Setup(List<TableSetup> tables, JobSettings jobs, boolean roll, boolean prune) implements SetupChange {}

    /** Gives a table a second instance: like its newest, with the columns after the last captured one added. */
    record Roll(TableSetup table) implements SetupChange {}

    /** Drops the older instance of each table that has two. */
    record Retire(List<String> tables) implements SetupChange {}

    record DisableTables(List<String> tables) implements SetupChange {}

    record DisableDatabase() implements SetupChange {}
}
