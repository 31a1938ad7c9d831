package dev.tailrace.testing;

import java.util.Map;

/** One thing that a subscriber saw or did. */
public sealed interface Observation {
    /**
     * A change or a DDL statement.
     *
     * @param sequence as text that sorts as its bytes do; empty for a statement
     */
    record Changed(String lsn, String sequence, Write write) implements Observation {}

    /** A snapshot's row. */
    record Read(String table, Map<String, Object> row) implements Observation {}

    /** The table's snapshot begins. */
    record Cleared(String table) implements Observation {}

    /** Everything up to and including the LSN is said to have been sent. */
    record CompleteThrough(String lsn) implements Observation {}

    /** The copies of the cleared tables are said to equal them as of the last complete LSN. */
    record Consistent() implements Observation {}

    /** The subscriber called again, with its last position. */
    record Resumed() implements Observation {}

    /** The stream reached the end that was asked for. */
    record Ended() implements Observation {}

    /**
     * The table's changes are owed only from the LSN on, as for a table that is enabled late. Earlier ones may be left
     * out, but must be right if they come. With no such observation, all are owed.
     */
    record OwedFrom(String table, String lsn) implements Observation {}

    /** The subscriber gave the table up, or asked for a snapshot of it: nothing is owed, and its copy is void. */
    record Released(String table) implements Observation {}
}
