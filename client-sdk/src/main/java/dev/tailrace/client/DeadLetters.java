package dev.tailrace.client;

/** Takes the changes that a handler has failed on. */
@FunctionalInterface
public interface DeadLetters {
    /** Returning lets the subscription pass the change, so store it first. Throwing ends the subscription before it. */
    void accept(Change change, Exception failure) throws Exception;
}
