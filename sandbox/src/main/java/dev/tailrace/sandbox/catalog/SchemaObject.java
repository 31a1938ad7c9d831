package dev.tailrace.sandbox.catalog;

import java.time.LocalDateTime;

/** A row of {@code sys.objects}. Immutable: a change makes a new one with the same id. */
public sealed interface SchemaObject permits Table, StoredRoutine {
    int id();

    String schema();

    String name();

    LocalDateTime created();

    LocalDateTime modified();
}
