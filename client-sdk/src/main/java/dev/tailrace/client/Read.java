package dev.tailrace.client;

/**
 * An existing row, from a snapshot. It may be newer than changes that follow it. Apply reads, inserts and updates as
 * upserts and let deletes miss, and a copy converges.
 */
public record Read(Row after, Origin origin) implements Change {
    @Override
    public Operation operation() {
        return Operation.READ;
    }

    @Override
    public Row row() {
        return after;
    }
}
