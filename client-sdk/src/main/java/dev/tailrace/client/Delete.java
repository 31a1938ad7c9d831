package dev.tailrace.client;

/** A removed row, or one that an update moved out of the subscriber's predicate. */
public record Delete(Row before, Origin origin) implements Change {
    @Override
    public Operation operation() {
        return Operation.DELETE;
    }

    @Override
    public Row row() {
        return before;
    }
}
