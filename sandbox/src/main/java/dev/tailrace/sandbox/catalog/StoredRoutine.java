package dev.tailrace.sandbox.catalog;

import java.time.LocalDateTime;

/** A routine that belongs to one database. */
public record StoredRoutine(int id, String schema, String name, LocalDateTime created, Routine routine)
        implements SchemaObject {
    @Override
    public LocalDateTime modified() {
        return created;
    }
}
