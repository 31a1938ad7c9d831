package dev.tailrace.client;

import dev.tailrace.client.admin.Admin;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A client of one Tailrace service, which may have several replicas. It is thread-safe.
 *
 * <pre>{@code
 * try (TailraceClient client = TailraceClient.create("localhost:9000")) {
 *     var request = SubscriptionRequest.of("shop", Start.now()).withTables("dbo.Boat");
 *     client.subscribe(request, change -> System.out.println(change.row())).await();
 * }
 * }</pre>
 *
 * <p>The look-ups block, try each endpoint once, and throw {@link TailraceException}.
 */
public interface TailraceClient extends AutoCloseable {
    /** Returns a client with the default settings. See {@link #builder} for the endpoints. */
    static TailraceClient create(String... endpoints) {
        return builder(endpoints).build();
    }

    /** Begins a client of replicas given as {@code host:port}, or as {@code https://host:port} for TLS. */
    static ClientBuilder builder(String... endpoints) {
        return new ClientBuilder(List.of(endpoints));
    }

    /** Starts a subscription with the default options. */
    default Subscription subscribe(SubscriptionRequest request, Handler<Change> handler) {
        return subscriber(request).onChange(handler);
    }

    Subscriber subscriber(SubscriptionRequest request);

    /**
     * Sets up a worker of a named subscription. Once started, it takes a share of the partitions, acknowledges finished
     * work, and gives partitions back as workers come and go. Delivery is at least once, and in order for each key.
     *
     * <p>Each partition has a thread, so the handler and the listener must be thread-safe. A failure in one partition
     * ends the worker. It takes no checkpoint store and has no publishers, and its {@link Subscription#position} is empty.
     */
    Subscriber worker(String subscription);

    /** Returns the calls that create, list, reset and delete named subscriptions. */
    NamedSubscriptions subscriptions();

    List<SourceInfo> listSources();

    /** Lists the captured tables that have these names or patterns, or all if none is given. */
    List<TableInfo> listTables(String source, String... tables);

    /** Finds the commit nearest to a time. It is absent when capture has not yet got past the time. */
    Optional<LogPoint> timeToLsn(String source, Instant time, TimeRelation relation);

    /** Finds a commit's time. It is absent when the source retains no commit with exactly that LSN. */
    Optional<Instant> lsnToTime(String source, Lsn lsn);

    /** Sets up and diagnoses capture in a source. It needs the caller's admin grant. */
    Admin admin(String source);

    /** Gives access to the past changes of a source's tables. */
    History history(String source);

    /** Closes every subscription of this client. */
    @Override
    void close();
}
