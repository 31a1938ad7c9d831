package dev.tailrace.client;

import java.time.Duration;

/**
 * The signals of a stream. They come on the handler's thread, in order with its calls, and may block. One that throws
 * ends the subscription as a handler does.
 */
public interface Listener {
    /** A worker asks this for the listener of each lease. Override it to tell the partitions' signals apart. */
    default Listener forPartition(int partition) {
        return this;
    }

    /** A worker begins a partition. Others may have worked on it since this worker last did. */
    default void onAssigned(int partition) throws Exception {}

    /** A worker has made its last handler call for a partition, until it is assigned again. */
    default void onReleased(int partition) throws Exception {}

    /** A call has begun: the first, or one after a reconnect. */
    default void onConnected(String endpoint) throws Exception {}

    /** Comes before a table's first change, and again when its shape changes. */
    default void onSchema(TableSchema schema) throws Exception {}

    /** A snapshot of the table begins: empty your copy of it. */
    default void onClear(String table) throws Exception {}

    default void onDdl(Ddl ddl) throws Exception {}

    default void onSnapshotProgress(SnapshotProgress progress) throws Exception {}

    /** The copy now equals the tables as of the stream's position. */
    default void onSnapshotConsistent() throws Exception {}

    /** Everything up to the head was handled. It comes again after the stream has fallen behind or reconnected. */
    default void onCaughtUp() throws Exception {}

    /** Comes with the first batch, and whenever the capture health or the problem changes. */
    default void onSourceStatus(SourceStatus status) throws Exception {}

    /** A call failed, and the next begins after the delay. Unless overridden, this logs a warning. */
    default void onReconnect(UnavailableException cause, Duration delay) throws Exception {
        System.getLogger(Listener.class.getName())
                .log(System.Logger.Level.WARNING, "Reconnecting after " + cause.getMessage());
    }

    /** The subscription has ended with an error. Unless overridden, this logs it. */
    default void onFailure(TailraceException failure) {
        System.getLogger(Listener.class.getName())
                .log(System.Logger.Level.ERROR, "A subscription has stopped", failure);
    }
}
