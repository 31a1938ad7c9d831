package dev.tailrace.client.internal.rpc;

import io.grpc.ManagedChannel;

/** One replica. */
public interface Endpoint {
    String name();

    /**
     * Returns a channel for one call, which the caller shuts down. With a connection of its own, a retry never lands on
     * a dead socket, and it resolves the name and reads the credentials afresh.
     */
    ManagedChannel open();
}
