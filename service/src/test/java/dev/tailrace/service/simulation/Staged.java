package dev.tailrace.service.simulation;

import com.google.protobuf.Empty;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.source.SourceOptions;
import dev.tailrace.v1.End;
import dev.tailrace.v1.Start;
import dev.tailrace.v1.SubscribeRequest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** A test that stages one story on one replica. Nothing is captured until it says so. */
abstract class Staged {
    static final Start EARLIEST =
            Start.newBuilder().setEarliest(Empty.getDefaultInstance()).build();
    static final Start SNAPSHOT =
            Start.newBuilder().setSnapshot(Empty.getDefaultInstance()).build();
    static final End CAUGHT_UP =
            End.newBuilder().setCaughtUp(Empty.getDefaultInstance()).build();
    static final Duration STALL_AFTER = Duration.ofSeconds(60);

    final VirtualLoop loop = new VirtualLoop();
    final Cluster db = new Cluster(loop);
    final CaptureJob job = new CaptureJob(loop, db);
    final Link link = new Link(loop, db, job);

    /** These three count until the first subscription. */
    int segmentBytes = 1 << 20;

    int batchBytes = 1 << 20;
    int rowsPerSecond;
    private Replica replica;

    Staged() {
        job.running = false;
    }

    Replica replica() {
        if (replica == null) {
            SourceOptions options = new SourceOptions(
                    Duration.ofMillis(50), Duration.ofMillis(500), STALL_AFTER, 1 << 24, segmentBytes, rowsPerSecond);
            replica = new Replica(link, options, batchBytes);
        }
        return replica;
    }

    void track(String... tables) {
        for (String table : tables) {
            db.create(table, Design.NARROW);
            db.enable(table);
        }
        db.captureAll();
    }

    /** Commits the rows in one transaction. */
    Lsn insert(String table, long first, long last) {
        return db.commit(sql -> range(first, last).forEach(id -> sql.insert(table, id, Map.of("v", id))));
    }

    static List<Long> range(long first, long last) {
        return LongStream.rangeClosed(first, last).boxed().toList();
    }

    static Start after(String position) {
        return Start.newBuilder().setPosition(position).build();
    }

    static SubscribeRequest.Builder from(Start start, String... tables) {
        SubscribeRequest.Builder request = SubscribeRequest.newBuilder().setStart(start);
        List.of(tables).forEach(table -> request.addTablesBuilder().setTable(table));
        return request;
    }

    Tap open(SubscribeRequest.Builder request) {
        return new Tap(replica(), request.build());
    }

    /** Subscribes, and lets the service do all it can. */
    Tap follow(SubscribeRequest.Builder request) {
        Tap tap = open(request);
        settle();
        return tap;
    }

    void capture() {
        db.captureAll();
        settle();
    }

    void settle() {
        loop.runFor(Duration.ofSeconds(20));
    }
}
