package dev.tailrace.client;

/** The kind of a {@link Change}. */
public enum Operation {
    INSERT,
    UPDATE,
    DELETE,
    READ
}
