package dev.tailrace.bench.debezium;

import dev.tailrace.bench.tally.Image;
import dev.tailrace.bench.tally.Job;
import dev.tailrace.bench.tally.Reader;
import dev.tailrace.bench.tally.Tally;
import io.debezium.embedded.Connect;
import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/** Debezium's embedded engine in its cheapest use: batches of Connect records, in process, never serialized. */
public final class DebeziumReader extends Reader {
    public static void main(String[] arguments) {
        new DebeziumReader().serve();
    }

    /** The job's settings are the engine's. Returns once the engine has started. */
    @Override
    protected AutoCloseable start(Job job) {
        Properties settings = new Properties();
        settings.putAll(job.settings());
        Tally tally = newTally(job);
        var closing = new AtomicBoolean();
        var started = new CompletableFuture<Void>();
        DebeziumEngine<ChangeEvent<SourceRecord, SourceRecord>> engine = DebeziumEngine.create(Connect.class)
                .using(settings)
                .using(new DebeziumEngine.ConnectorCallback() {
                    @Override
                    public void pollingStarted() {
                        started.complete(null);
                    }
                })
                .using((success, message, cause) -> {
                    // The engine reports a failure if it is closed with a batch in hand.
                    if (!success && !closing.get()) {
                        fail(new IllegalStateException(message, cause));
                    }
                })
                .notifying((events, committer) -> {
                    if (!events.isEmpty()) {
                        // The last offset stands for the batch, which is cheaper than marking each record.
                        committer.markProcessed(events.getLast());
                    }
                    committer.markBatchFinished();
                    // Last, so that an event that was counted has had its offset stored.
                    uncharged(() -> events.forEach(event -> add(tally, event.value())));
                })
                .build();
        Thread thread = new Thread(engine, "engine");
        thread.start();
        started.join();
        return () -> {
            closing.set(true);
            engine.close();
            thread.join();
        };
    }

    private static void add(Tally tally, SourceRecord record) {
        if (!(record.value() instanceof Struct change) || change.schema().field("op") == null) {
            return;
        }
        Struct before = change.getStruct("before");
        Struct after = change.getStruct("after");
        long hash = switch (change.getString("op")) {
            case "c" -> hash(Image.INSERTED, after);
            case "r" -> hash(Image.READ, after);
            case "u" -> hash(Image.BEFORE_UPDATE, before) + hash(Image.AFTER_UPDATE, after);
            default -> hash(Image.DELETED, before);
        };
        tally.add((after == null ? before : after).getInt64("Id"), hash);
    }

    private static long hash(Image image, Struct row) {
        List<Field> fields = row.schema().fields();
        return image.hash(fields.size(), column -> {
            Field field = fields.get(column);
            Object value = row.get(field);
            // Debezium gives a uniqueidentifier as plain text.
            return value instanceof String text && field.name().startsWith("Token") ? UUID.fromString(text) : value;
        });
    }
}
