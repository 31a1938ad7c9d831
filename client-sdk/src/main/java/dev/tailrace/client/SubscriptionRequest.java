package dev.tailrace.client;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What to stream. Begin with {@link #of}; each other method returns a changed copy.
 *
 * @param tables empty for every captured table, now and in future
 * @param end null to follow for ever
 */
public record SubscriptionRequest(
        String source,
        List<TableSelection> tables,
        Start start,
        @Nullable End end,
        List<String> snapshotTables,
        boolean netChanges) {
    public SubscriptionRequest {
        requireNonNull(source, "source");
        requireNonNull(start, "start");
        tables = List.copyOf(tables);
        snapshotTables = List.copyOf(snapshotTables);
    }

    public static SubscriptionRequest of(String source, Start start) {
        return new SubscriptionRequest(source, List.of(), start, null, List.of(), false);
    }

    /** Adds whole tables, by name or pattern. */
    public SubscriptionRequest withTables(String... names) {
        return withTables(Stream.of(names).map(TableSelection::of).toArray(TableSelection[]::new));
    }

    /** Adds tables, each with its view. */
    public SubscriptionRequest withTables(TableSelection... selections) {
        List<TableSelection> all =
                Stream.concat(tables.stream(), Stream.of(selections)).toList();
        return new SubscriptionRequest(source, all, start, end, snapshotTables, netChanges);
    }

    public SubscriptionRequest from(Start other) {
        return new SubscriptionRequest(source, tables, other, end, snapshotTables, netChanges);
    }

    public SubscriptionRequest until(End other) {
        return new SubscriptionRequest(source, tables, start, other, snapshotTables, netChanges);
    }

    /** Clears and copies these selected tables afresh, while the others go on from the start. */
    public SubscriptionRequest withSnapshotTables(String... names) {
        return new SubscriptionRequest(source, tables, start, end, List.of(names), netChanges);
    }

    /** One change for each key, with the net effect of the whole range. Needs an end. */
    public SubscriptionRequest withNetChanges() {
        return new SubscriptionRequest(source, tables, start, end, snapshotTables, true);
    }
}
