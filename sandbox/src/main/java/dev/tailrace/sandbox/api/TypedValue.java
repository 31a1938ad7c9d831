package dev.tailrace.sandbox.api;

import org.jspecify.annotations.Nullable;

/** A value that carries its own type: a variable, a parameter or the content of a {@code sql_variant}. */
public record TypedValue(SqlType type, @Nullable Object value) {}
