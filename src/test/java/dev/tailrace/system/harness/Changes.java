package dev.tailrace.system.harness;

import dev.tailrace.client.Change;
import dev.tailrace.client.Delete;
import dev.tailrace.client.Row;
import dev.tailrace.client.Update;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** Changes in forms that are short to assert on. */
public final class Changes {
    private Changes() {}

    /** Such as {@code update t [1, 10] [1, NULL]}. An unavailable value is {@code ?}, and an omitted one {@code -}. */
    public static List<String> show(List<Change> changes) {
        return changes.stream()
                .map(change -> change.operation().name().toLowerCase(Locale.ROOT) + " "
                        + change.schema().name() + " "
                        + (change instanceof Update update ? values(update.before()) + " " : "")
                        + values(change.row()))
                .toList();
    }

    public static List<String> values(Row row) {
        return IntStream.range(0, row.schema().columns().size())
                .mapToObj(column -> switch (row.presence(column)) {
                    case VALUE -> row.format(column);
                    case NULL -> "NULL";
                    case UNAVAILABLE -> "?";
                    case OMITTED -> "-";
                })
                .toList();
    }

    public static List<Integer> ids(List<Change> changes) {
        return changes.stream().map(change -> change.row().getInt("id")).toList();
    }

    /** The rows of a copy of one table that applies the changes as upserts and deletes. */
    public static List<List<String>> replay(List<Change> changes) {
        Map<String, List<String>> copy = new HashMap<>();
        for (Change change : changes) {
            if (change instanceof Delete) {
                copy.remove(change.key());
            } else {
                copy.put(change.key(), values(change.row()));
            }
        }
        return List.copyOf(copy.values());
    }

    public static List<Integer> range(int first, int last) {
        return IntStream.rangeClosed(first, last).boxed().toList();
    }
}
