package dev.tailrace.client;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Which past changes to read.
 *
 * @param key as {@link History} describes it; empty for every row
 * @param columns empty for all; otherwise these, the key and the changed-by column, and only updates that change these
 * @param from commits at or after this time
 * @param until commits before this time
 */
public record HistoryRequest(
        String table, Map<String, String> key, List<String> columns, Optional<Instant> from, Optional<Instant> until) {
    public HistoryRequest {
        key = Map.copyOf(key);
        columns = List.copyOf(columns);
    }

    /** Asks for all that is known of a table. */
    public static HistoryRequest of(String table) {
        return new HistoryRequest(table, Map.of(), List.of(), Optional.empty(), Optional.empty());
    }

    public HistoryRequest withKey(Map<String, String> row) {
        return new HistoryRequest(table, row, columns, from, until);
    }

    public HistoryRequest withColumns(String... names) {
        return new HistoryRequest(table, key, List.of(names), from, until);
    }

    public HistoryRequest from(Instant time) {
        return new HistoryRequest(table, key, columns, Optional.of(time), until);
    }

    public HistoryRequest until(Instant time) {
        return new HistoryRequest(table, key, columns, from, Optional.of(time));
    }
}
