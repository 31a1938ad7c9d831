package dev.tailrace.examples.replica;

import dev.tailrace.client.Start;
import dev.tailrace.client.Subscription;
import dev.tailrace.client.SubscriptionRequest;
import dev.tailrace.client.TailraceClient;
import dev.tailrace.client.checkpoint.JdbcCheckpointStore;
import java.sql.Connection;
import java.util.List;
import javax.sql.DataSource;
import org.postgresql.ds.PGSimpleDataSource;

/** Keeps a copy of dbo.Boat in PostgreSQL. It may be killed at any moment. */
public final class Replica {
    private Replica() {}

    public static void main(String[] args) throws Exception {
        if (args.length != 4 || !List.of("--source", "--subscription").contains(args[2])) {
            System.err.println("Arguments: HOST:PORT JDBC_URL (--source NAME | --subscription NAME)");
            System.exit(2);
        }
        // An application would use a pool.
        var postgres = new PGSimpleDataSource();
        postgres.setURL(args[1]);
        try (Connection connection = postgres.getConnection()) {
            BoatSink.createTables(connection);
        }
        try (TailraceClient client = TailraceClient.create(args[0].split(",", -1))) {
            Runtime.getRuntime().addShutdownHook(new Thread(client::close));
            (args[2].equals("--source") ? alone(client, args[3], postgres) : inGroup(client, args[3], postgres))
                    .await();
        }
    }

    /** The position commits with each batch, so no change comes twice. The first run begins with a snapshot. */
    private static Subscription alone(TailraceClient client, String source, DataSource postgres) {
        var store = new JdbcCheckpointStore(postgres, "boat-replica");
        return client.subscriber(
                        SubscriptionRequest.of(source, Start.snapshot()).withTables("dbo.Boat"))
                .checkpoints(store)
                .onBatch(store.transactional(BoatSink::apply));
    }

    /** The service keeps the position, so changes can come again, or late. The sink tells by their sequence. */
    private static Subscription inGroup(TailraceClient client, String subscription, DataSource postgres) {
        return client.worker(subscription).onBatch(batch -> {
            if (!batch.isHeartbeat()) {
                try (Connection connection = postgres.getConnection()) {
                    connection.setAutoCommit(false);
                    BoatSink.apply(connection, batch);
                    connection.commit();
                }
            }
        });
    }
}
