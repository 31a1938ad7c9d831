package dev.tailrace.client;

/** A new row, or one that an update moved into the subscriber's predicate. */
public record Insert(Row after, Origin origin) implements Change {
    @Override
    public Operation operation() {
        return Operation.INSERT;
    }

    @Override
    public Row row() {
        return after;
    }
}
