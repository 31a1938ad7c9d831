package dev.tailrace.service.subscription;

import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.encoding.BatchFrame;
import dev.tailrace.service.encoding.EncodedChange;
import dev.tailrace.service.feed.Delivery;
import dev.tailrace.service.position.PositionFormat;
import dev.tailrace.service.view.TableView;
import dev.tailrace.v1.Batch;
import dev.tailrace.v1.SnapshotPhase;
import dev.tailrace.v1.SourceStatus;
import dev.tailrace.v1.SubscribeResponse;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The encoded messages that wait for one client, and what that client has been told. */
final class Outbox {
    private final Limits limits;
    private final Deque<byte[]> frames = new ArrayDeque<>();
    private final Map<Integer, Integer> schemaIdByTable = new HashMap<>();
    private Batch progress = Batch.getDefaultInstance();
    private long held;
    private long handedOver;

    Outbox(Limits limits) {
        this.limits = limits;
    }

    void add(SubscribeResponse.Builder response) {
        add(response.build().toByteArray());
    }

    private void add(byte[] frame) {
        frames.add(frame);
        hold(frame.length);
    }

    /** Leaves out a batch that would say nothing new. The second argument is the progress after the delivery. */
    void add(Delivery delivery, List<EncodedChange> changes, Batch after) {
        if (delivery.isEmpty() && after.equals(progress)) {
            return;
        }
        progress = after;
        Instance previous = null;
        for (EncodedChange change : changes) {
            if (!change.instance().equals(previous)) {
                previous = change.instance();
                introduce(delivery.views().get(previous));
            }
        }
        Batch.Builder batch =
                after.toBuilder().addAllCleared(delivery.cleared()).addAllDdl(delivery.ddl());
        if (!changes.isEmpty()) {
            batch.setPositionPrefix(PositionFormat.prefix(delivery.context().orElseThrow()));
        }
        add(BatchFrame.of(batch.build(), changes));
    }

    private void introduce(TableView view) {
        Instance instance = view.instance();
        if (!Objects.equals(schemaIdByTable.put(instance.tableId(), instance.schemaId()), instance.schemaId())) {
            add(SubscribeResponse.newBuilder().setSchema(view.schema()));
        }
    }

    /** Repeats the last progress, whatever the subscription is in the middle of. */
    void addHeartbeat(SourceStatus status) {
        Batch.Builder again = progress.toBuilder()
                .setCaughtUp(progress.getCaughtUp()
                        && status.getProblem().isEmpty()
                        && status.getHead().equals(progress.getStatus().getHead()))
                .setStatus(status);
        if (progress.getSnapshot().getPhase() == SnapshotPhase.SNAPSHOT_PHASE_CONSISTENT) {
            again.clearSnapshot();
        }
        progress = again.build();
        add(SubscribeResponse.newBuilder().setBatch(progress));
    }

    boolean isEmpty() {
        return frames.isEmpty();
    }

    /** The frame counts as in flight until the next call of {@link #taken}. */
    byte[] handOver() {
        byte[] frame = frames.remove();
        handedOver += frame.length;
        return frame;
    }

    void taken() {
        hold(-handedOver);
        handedOver = 0;
    }

    void close() {
        frames.clear();
        handedOver = 0;
        hold(-held);
    }

    private void hold(long bytes) {
        held += bytes;
        limits.hold(bytes);
    }
}
