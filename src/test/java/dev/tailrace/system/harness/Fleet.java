package dev.tailrace.system.harness;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/**
 * Gives each test a database that no other has touched, as a source of a service that is already running. A service
 * knows its sources from its start, so when they are used up it is replaced by one with new databases.
 */
public final class Fleet implements AutoCloseable {
    /** Every source has the same settings for tables named {@code pinned} and {@code keyed}. */
    static final Fleet SHARED = new Fleet(
            SqlServer::shared,
            32,
            (source, proxy) ->
                    source.set("tables.pinned.instance", "dbo_pinned").set("tables.keyed.key", "code"));

    private final Supplier<SqlServer> server;
    private final int size;
    private final BiConsumer<Source, FaultyProxy> settings;
    private final List<Lease> leases = new ArrayList<>();
    private Service service;
    private int used;

    /** The proxy leads to the server, and matters only if the settings send the source through it. */
    record Lease(Source source, FaultyProxy proxy) {}

    public Fleet(Supplier<SqlServer> server, int size, BiConsumer<Source, FaultyProxy> settings) {
        this.server = server;
        this.size = size;
        this.settings = settings;
    }

    /** For tests that move many megabytes. Without the optimising compiler, a JVM encrypts only a few a second. */
    public static Fleet unencrypted(int size) {
        return new Fleet(SqlServer::shared, size, (source, proxy) -> source.set("tls", "off"));
    }

    Lease lease() {
        if (service == null || used >= size || !service.process().isAlive()) {
            close();
            start();
        }
        return leases.get(used++);
    }

    /** A second source of the same service, for the test that holds the last lease. */
    Lease spare() {
        return leases.get(used++);
    }

    Service service() {
        return service;
    }

    private void start() {
        // A zone far from the server's shows any value that passes through the JVM's.
        Service.Builder builder = Service.of().set("user.timezone", "Pacific/Chatham");
        for (int i = 0; i <= size; i++) {
            Lease lease = new Lease(new Source("s" + i, server.get().newDatabase()), new FaultyProxy(server.get()));
            settings.accept(lease.source(), lease.proxy());
            builder.add(lease.source());
            leases.add(lease);
        }
        service = builder.start();
    }

    @Override
    public void close() {
        if (service != null) {
            service.close();
            service = null;
        }
        for (Lease lease : leases) {
            lease.proxy().close();
            lease.source().database().drop();
        }
        leases.clear();
        used = 0;
    }
}
