package dev.tailrace.service.catalog;

import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * What a capture instance's changes look like.
 *
 * @param key indexes into the columns; empty when there is none
 * @param descending the columns that the primary key sorts backwards
 * @param keyIsUnique whether the database, rather than a setting, vouches for the key
 * @param retyping whether a column was retyped in the table, but not yet in the change table
 */
public record Shape(
        List<Column> columns,
        List<Integer> key,
        List<Integer> descending,
        boolean keyIsUnique,
        List<String> uncaptured,
        boolean allowsSwitch,
        boolean retyping) {

    /** Finds a column by a name as people type it. Case counts only where it alone tells two columns apart. */
    public static OptionalInt indexOf(List<Column> columns, String typed) {
        String name = NamePattern.unquote(typed);
        int[] alike = IntStream.range(0, columns.size())
                .filter(i -> columns.get(i).name().equalsIgnoreCase(name)
                        || columns.get(i).name().equals(typed))
                .toArray();
        return Arrays.stream(alike)
                .filter(i -> alike.length == 1 || columns.get(i).name().equals(name))
                .findFirst();
    }
}
