package dev.tailrace.client.script;

import com.google.protobuf.ByteString;
import dev.tailrace.v1.Batch;
import dev.tailrace.v1.ErrorReason;
import dev.tailrace.v1.Fragment;
import dev.tailrace.v1.Started;
import dev.tailrace.v1.SubscribeRequest;
import dev.tailrace.v1.SubscribeResponse;
import dev.tailrace.v1.TableSchema;
import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import java.time.Duration;
import java.util.Iterator;
import java.util.concurrent.atomic.AtomicBoolean;

/** The server's side of one Subscribe call. */
public final class ScriptedCall {
    private final SubscribeRequest request;
    private final ServerCallStreamObserver<SubscribeResponse> out;
    private volatile boolean cancelled;

    ScriptedCall(SubscribeRequest request, ServerCallStreamObserver<SubscribeResponse> out) {
        this.request = request;
        this.out = out;
        out.setOnCancelHandler(() -> cancelled = true);
    }

    public SubscribeRequest request() {
        return request;
    }

    public boolean isCancelled() {
        return cancelled;
    }

    /** Sends the start, at "t1.start", and the schema of boats. */
    public ScriptedCall begin() {
        return started("t1.start", Duration.ofMinutes(1)).schema(Script.BOAT);
    }

    public ScriptedCall started(String position, Duration heartbeat) {
        var interval = com.google.protobuf.Duration.newBuilder()
                .setSeconds(heartbeat.toSeconds())
                .setNanos(heartbeat.toNanosPart());
        return send(SubscribeResponse.newBuilder()
                .setStarted(Started.newBuilder().setPosition(position).setHeartbeatInterval(interval)));
    }

    public ScriptedCall schema(TableSchema schema) {
        return send(SubscribeResponse.newBuilder().setSchema(schema));
    }

    public ScriptedCall send(Batch.Builder batch) {
        return send(SubscribeResponse.newBuilder().setBatch(batch));
    }

    public ScriptedCall fragment(int id, boolean first, ByteString data) {
        return send(SubscribeResponse.newBuilder()
                .setFragment(Fragment.newBuilder().setId(id).setFirst(first).setData(data)));
    }

    public ScriptedCall send(SubscribeResponse.Builder response) {
        out.onNext(response.build());
        return this;
    }

    /** Sends batches as fast as flow control allows, and ends the call when they run out. */
    public void pour(Iterator<Batch.Builder> batches) {
        AtomicBoolean ended = new AtomicBoolean();
        out.setOnReadyHandler(() -> {
            while (out.isReady() && batches.hasNext()) {
                send(batches.next());
            }
            if (!batches.hasNext() && !ended.getAndSet(true)) {
                end();
            }
        });
    }

    public void end() {
        out.onCompleted();
    }

    public void fail(Status status) {
        out.onError(status.asRuntimeException());
    }

    public void fail(ErrorReason reason, String message) {
        out.onError(Script.error(reason, message));
    }
}
