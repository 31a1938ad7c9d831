package dev.tailrace.client;

/** Your code, which a subscription calls with one item at a time. */
@FunctionalInterface
public interface Handler<T> {
    /**
     * Called in order on the subscription's own thread; it may block. Returning lets the position pass the item.
     * Throwing ends the subscription with the position still before it.
     */
    void handle(T item) throws Exception;
}
