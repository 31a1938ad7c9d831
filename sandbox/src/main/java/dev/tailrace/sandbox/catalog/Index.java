package dev.tailrace.sandbox.catalog;

import java.util.List;

/**
 * An index, or the key constraint that it backs.
 *
 * @param id its {@code index_id}: 1 if it is clustered
 * @param descending the ids of the key columns declared {@code DESC}
 */
public record Index(int id, String name, Kind kind, List<Integer> columnIds, List<Integer> descending) {
    public enum Kind {
        PRIMARY_KEY,
        UNIQUE_CONSTRAINT,
        UNIQUE,
        PLAIN
    }

    public boolean primary() {
        return kind == Kind.PRIMARY_KEY;
    }

    public boolean unique() {
        return kind != Kind.PLAIN;
    }

    public boolean clustered() {
        return id == 1;
    }
}
