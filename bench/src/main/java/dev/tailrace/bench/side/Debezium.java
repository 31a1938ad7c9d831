package dev.tailrace.bench.side;

import dev.tailrace.bench.process.Jvm;
import dev.tailrace.bench.process.Workspace;
import dev.tailrace.bench.source.Database;
import dev.tailrace.bench.source.Server;
import dev.tailrace.bench.tally.Job;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Unmodified Debezium, in a process and on a class path of its own. */
public final class Debezium extends Side {
    private static final String OFFSETS = "offset.storage.file.filename";
    private static final String HISTORY = "schema.history.internal.file.filename";

    private static final Job SHORT_POLL = Job.EMPTY
            .with("poll.interval.ms", 10)
            .with("record.processing.threads", 1)
            .with("statistics.metrics.enabled", false)
            .with("extended.headers.enabled", false)
            .with("driver.packetSize", 32_767);

    public static final Job TUNED = SHORT_POLL
            .with("max.batch.size", 8_192)
            .with("max.queue.size", 16_384)
            .with("max.iteration.transactions", 5_000);

    /** The settings that are tried, by name. */
    public static final List<Map.Entry<String, Job>> SETTINGS = List.of(
            Map.entry("defaults", Job.EMPTY),
            Map.entry("large-batches", TUNED),
            Map.entry("short-poll", SHORT_POLL),
            Map.entry("function", SHORT_POLL.with("data.query.mode", "function")));

    public Debezium(Server server, List<String> options) throws IOException {
        super(
                "debezium",
                server,
                Jvm.piped(
                        "debezium",
                        Stream.concat(Stream.of("-Dorg.slf4j.simpleLogger.defaultLogLevel=warn"), options.stream())
                                .toList(),
                        Workspace.program("bench/debezium/target/tailrace-bench-debezium.jar")));
    }

    @Override
    public Job fromNow(Database database) {
        Server server = database.server();
        return Job.EMPTY
                .with("name", "bench")
                .with("topic.prefix", "bench")
                .with("connector.class", "io.debezium.connector.sqlserver.SqlServerConnector")
                .with("database.hostname", server.host())
                .with("database.port", server.port())
                .with("database.user", server.user())
                .with("database.password", server.password())
                .with("database.names", database.name())
                .with("driver.encrypt", false)
                .with("driver.trustServerCertificate", true)
                .with("driver.applicationName", name())
                .with("table.include.list", "dbo\\.Orders\\d*")
                .with("snapshot.mode", "no_data")
                .with("snapshot.isolation.mode", "read_committed")
                .with("schema.history.internal", "io.debezium.storage.file.history.FileSchemaHistory");
    }

    public Job snapshot(Database database) {
        return fromNow(database).with("snapshot.mode", "initial");
    }

    /**
     * Returns a job that reads whatever is written after this call, as often as it is run. Debezium cannot be told where
     * to start, so it follows the database for a moment, and each run resumes from a copy of the files that it left.
     */
    public Job bookmark(Database database) throws Exception {
        Job job = prepare(fromNow(database));
        start(job.with("keep-files", true).with(SHORT_POLL).with("offset.flush.interval.ms", 0));
        awaitLive(database);
        stop();
        return job;
    }

    @Override
    Job prepare(Job job) throws IOException {
        return job.has("keep-files") ? job : withCopy(withCopy(job, OFFSETS), HISTORY);
    }

    private static Job withCopy(Job job, String key) throws IOException {
        Path copy = Workspace.file("debezium.dat");
        if (job.has(key)) {
            Files.copy(Path.of(job.get(key)), copy);
        }
        return job.with(key, copy);
    }

    /** The start of the engine is left out of the cost. */
    @Override
    Pass begin(List<Job> jobs) throws IOException {
        super.begin(jobs);
        return meters();
    }
}
