package dev.tailrace.client.internal;

import dev.tailrace.client.SubscriptionRequest;

/** What a subscriber consumes. */
sealed interface Target {
    record Stream(SubscriptionRequest request) implements Target {}

    /** A share of a named subscription's partitions. */
    record Group(String subscription) implements Target {}
}
