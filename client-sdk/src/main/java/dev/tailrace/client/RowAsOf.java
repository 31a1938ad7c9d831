package dev.tailrace.client;

/** A row at a past time. */
public sealed interface RowAsOf {
    Coverage coverage();

    /** It existed. A value that the history does not show is {@link Presence#UNAVAILABLE}. */
    record Present(Row row, Coverage coverage) implements RowAsOf {}

    /** It did not exist. */
    record Absent(Coverage coverage) implements RowAsOf {}

    /** The history cannot tell. */
    record Unknown(String why, Coverage coverage) implements RowAsOf {}
}
