package dev.tailrace.bench.reader;

import static java.util.Objects.requireNonNull;

import dev.tailrace.bench.tally.Image;
import dev.tailrace.bench.tally.Job;
import dev.tailrace.bench.tally.Reader;
import dev.tailrace.bench.tally.Tally;
import dev.tailrace.client.Change;
import dev.tailrace.client.ClientBuilder;
import dev.tailrace.client.End;
import dev.tailrace.client.HistoryRequest;
import dev.tailrace.client.Row;
import dev.tailrace.client.Start;
import dev.tailrace.client.Subscriber;
import dev.tailrace.client.Subscription;
import dev.tailrace.client.SubscriptionRequest;
import dev.tailrace.client.TableSelection;
import dev.tailrace.client.TailraceClient;
import dev.tailrace.client.Update;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/** Subscribers that use the SDK and look at every value. Each has a connection of its own. */
public final class SdkReader extends Reader {
    private static final int STALLED_PREFETCH_BYTES = 64 * 1024;

    /** The row of the plain layout. */
    public record Order(
            long id,
            @Nullable Integer customer,
            @Nullable Integer quantity,
            @Nullable BigDecimal price,
            @Nullable Double ratio,
            @Nullable Boolean active,
            @Nullable LocalDateTime created,
            @Nullable UUID token,
            @Nullable String code,
            @Nullable String note) {
        long hash() {
            @Nullable Object[] values = {id, customer, quantity, price, ratio, active, created, token, code, note};
            return Image.INSERTED.hash(values.length, column -> values[column]);
        }
    }

    public static void main(String[] arguments) {
        new SdkReader().serve();
    }

    @Override
    protected AutoCloseable start(Job job) {
        ClientBuilder builder = TailraceClient.builder(job.get("endpoint"));
        if (job.has("token")) {
            builder.bearerToken(() -> job.get("token"));
        }
        TailraceClient client = (job.has("trust") ? builder.trust(Path.of(job.get("trust"))) : builder).build();
        Subscriber subscriber = job.has("partitions") ? worker(client, job) : client.subscriber(request(job));
        var released = new CountDownLatch(1);
        switch (job.get("handler", "change")) {
            case "stalled" ->
                watch(subscriber.prefetchBytes(STALLED_PREFETCH_BYTES).onChange(change -> released.await()));
            case "flow" -> subscriber.changes().subscribe(new FlowTally(newTally(job), released));
            case "history" -> {
                Tally tally = newTally(job);
                client.history(job.get("source"))
                        .read(HistoryRequest.of("dbo.Orders"), past -> add(tally, past.change()));
            }
            case "record" -> {
                Tally tally = newTally(job);
                watch(subscriber.onChange(change -> {
                    Order order = change.row().as(Order.class);
                    tally.add(order.id(), order.hash());
                }));
            }
            default -> {
                Tally tally = newTally(job);
                watch(subscriber.onChange(change -> add(tally, change)));
            }
        }
        return () -> {
            released.countDown();
            client.close();
        };
    }

    /** The only worker of a new group, which therefore gets every partition. */
    private static Subscriber worker(TailraceClient client, Job job) {
        String name = UUID.randomUUID().toString();
        client.subscriptions().create(name, request(job), Integer.parseInt(job.get("partitions")));
        return client.worker(name);
    }

    private static SubscriptionRequest request(Job job) {
        TableSelection tables = TableSelection.of(job.get("tables", "*")).where(job.get("where", ""));
        if (job.has("columns")) {
            tables = tables.withColumns(job.get("columns").split(","));
        }
        SubscriptionRequest request = SubscriptionRequest.of(job.get("source"), Start.parse(job.get("from")))
                .withTables(tables);
        return job.has("net") ? request.until(End.caughtUp()).withNetChanges() : request;
    }

    private static void watch(Subscription subscription) {
        var _ = subscription.completion().exceptionally(cause -> {
            fail(cause);
            return null;
        });
    }

    private static void add(Tally tally, Change change) {
        Row row = change.row();
        long hash = switch (change.operation()) {
            case INSERT -> hash(Image.INSERTED, row);
            case READ -> hash(Image.READ, row);
            case UPDATE -> hash(Image.BEFORE_UPDATE, ((Update) change).before()) + hash(Image.AFTER_UPDATE, row);
            case DELETE -> hash(Image.DELETED, row);
        };
        tally.add(row.getLong(0), hash);
    }

    private static long hash(Image image, Row row) {
        return image.hash(row.schema().columns().size(), row::get);
    }

    /** Asks for one change at a time, the most demanding use of a publisher. */
    private static final class FlowTally implements Flow.Subscriber<Change> {
        private final Tally tally;
        private final CountDownLatch released;
        private Flow.@Nullable Subscription demand;

        FlowTally(Tally tally, CountDownLatch released) {
            this.tally = tally;
            this.released = released;
        }

        @Override
        public void onSubscribe(Flow.Subscription subscription) {
            demand = subscription;
            subscription.request(1);
        }

        @Override
        public void onNext(Change change) {
            add(tally, change);
            requireNonNull(demand).request(1);
        }

        @Override
        public void onError(Throwable cause) {
            if (released.getCount() > 0) {
                fail(cause);
            }
        }

        @Override
        public void onComplete() {}
    }
}
