package dev.tailrace.client;

import org.jspecify.annotations.Nullable;

/**
 * A record component for a column that may be unavailable or omitted, such as a {@code text} column in a before image.
 *
 * @param value null unless the presence is {@link Presence#VALUE}
 */
public record Field<T>(Presence presence, @Nullable T value) {}
