package dev.tailrace.sandbox.api;

/** An argument of a procedure call. The name starts with {@code @}, or is empty when passed by position. */
public record Argument(String name, TypedValue value, boolean output) {}
