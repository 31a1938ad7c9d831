package dev.tailrace.client.internal.fake;

import com.google.protobuf.ByteString;
import com.google.protobuf.Timestamp;
import dev.tailrace.client.internal.rpc.Requests;
import dev.tailrace.v1.Batch;
import dev.tailrace.v1.CaptureHealth;
import dev.tailrace.v1.Change;
import dev.tailrace.v1.SnapshotPhase;
import dev.tailrace.v1.SnapshotProgress;
import dev.tailrace.v1.SourceStatus;
import dev.tailrace.v1.Started;
import dev.tailrace.v1.SubscribeResponse;
import dev.tailrace.v1.TableSchema;
import dev.tailrace.v1.Transaction;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.StreamObserver;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** One reader of the log. The position "t1.E.C" has E whole entries and C more changes behind it. */
final class FakeCall {
    static final Pattern POSITION = Pattern.compile("t1\\.(\\d{1,9})\\.(\\d{1,9})");

    /** Nothing here can fall silent, so there are no heartbeats to miss. */
    private static final Duration HEARTBEAT = Duration.ofDays(365);

    private final FakeLog log;
    private final Predicate<TableSchema> selected;
    private final StreamObserver<SubscribeResponse> out;
    private final Set<Integer> schemasSent = new HashSet<>();
    private int entry;
    private int skip;

    FakeCall(FakeLog log, Predicate<TableSchema> selected, int entry, int skip, StreamObserver<SubscribeResponse> out) {
        this.log = log;
        this.selected = selected;
        this.entry = entry;
        this.skip = skip;
        this.out = out;
        var interval = com.google.protobuf.Duration.newBuilder().setSeconds(HEARTBEAT.toSeconds());
        out.onNext(SubscribeResponse.newBuilder()
                .setStarted(Started.newBuilder().setPosition(position()).setHeartbeatInterval(interval))
                .build());
    }

    void catchUp() {
        while (entry < log.entries.size()) {
            Batch.Builder batch = contents(log.entries.get(entry));
            entry++;
            skip = 0;
            send(batch);
        }
        send(Batch.newBuilder().setCaughtUp(true));
    }

    void fail(StatusRuntimeException error) {
        out.onError(error);
    }

    private Batch.Builder contents(FakeLog.Entry next) {
        Transaction.Builder transaction = Transaction.newBuilder().setLsn(lsn(entry + 1));
        for (int i = skip; i < next.changes().size(); i++) {
            Change change = next.changes().get(i);
            if (announce(log.tables.get(change.getSchemaId()))) {
                byte[] sequence = ByteBuffer.allocate(Long.BYTES)
                        .putInt(entry)
                        .putInt(next.snapshotOf() == null ? i : 0)
                        .array();
                transaction.addChanges(change.toBuilder()
                        .setSequence(ByteString.copyFrom(sequence))
                        .setPositionPart("t1." + entry + "." + (i + 1)));
            }
        }
        Batch.Builder batch = Batch.newBuilder();
        TableSchema copied = next.snapshotOf();
        if (copied == null) {
            Timestamp time = Requests.timestamp(next.time());
            transaction
                    .setId(ByteString.fromHex(transaction.getLsn().substring(2)))
                    .setBeginTime(time)
                    .setCommitTime(time);
        } else if (selected.test(copied)) {
            int rows = next.changes().size();
            batch.addAllCleared(skip == 0 ? List.of(copied.getQualifiedName()) : List.of())
                    .setSnapshot(SnapshotProgress.newBuilder()
                            .setPhase(SnapshotPhase.SNAPSHOT_PHASE_CONSISTENT)
                            .setRowsDone(rows)
                            .setEstimatedRows(rows));
        }
        return batch.addTransactions(transaction);
    }

    private boolean announce(TableSchema table) {
        if (selected.test(table) && schemasSent.add(table.getId())) {
            out.onNext(SubscribeResponse.newBuilder().setSchema(table).build());
        }
        return selected.test(table);
    }

    private void send(Batch.Builder batch) {
        batch.setPosition(position())
                .setCompleteThrough(lsn(entry))
                .setStatus(SourceStatus.newBuilder().setCapture(CaptureHealth.CAPTURE_HEALTH_HEALTHY));
        out.onNext(SubscribeResponse.newBuilder().setBatch(batch).build());
    }

    private String position() {
        return "t1." + entry + "." + skip;
    }

    private static String lsn(int number) {
        return "0x%020X".formatted(number);
    }
}
