package dev.tailrace.client;

import java.util.List;

/**
 * Manages subscriptions whose positions the service keeps in its state database. {@link TailraceClient#worker} consumes
 * one. The calls block, try each endpoint once, and throw {@link TailraceException}. Names ignore case.
 */
public interface NamedSubscriptions {
    /** Creates a subscription with one partition, so that one worker is active and the others stand by. */
    default NamedSubscription create(String name, SubscriptionRequest request) {
        return create(name, request, 1);
    }

    /**
     * Creates a subscription, and fixes its start now. Creating the same one again changes nothing, whatever the start,
     * so each worker may call this when it starts.
     *
     * @param request a source, tables and a start, and nothing else
     * @param partitions 1 to 256, fixed for life
     * @throws ConflictException if another subscription has the name
     */
    NamedSubscription create(String name, SubscriptionRequest request, int partitions);

    /** Lists the caller's subscriptions, and all of those on sources that it administers. */
    default List<NamedSubscription> list() {
        return list("");
    }

    /** As {@link #list()}, for one source. */
    List<NamedSubscription> list(String source);

    /** Moves every partition to a new start, and copies these selected tables afresh. Running workers follow. */
    NamedSubscription reset(String name, Start start, String... snapshotTables);

    /** Copies these selected tables afresh, while the others go on from each partition's position. */
    NamedSubscription snapshot(String name, String... tables);

    /** Deletes a subscription and its positions. Its workers fail with {@link NotFoundException}. */
    void delete(String name);
}
