package dev.tailrace.client.internal;

import dev.tailrace.client.Batch;
import dev.tailrace.client.Change;
import dev.tailrace.client.Handler;
import dev.tailrace.client.Lsn;
import dev.tailrace.client.Read;
import dev.tailrace.client.TailraceException;
import dev.tailrace.client.internal.decode.WireOrigin;
import dev.tailrace.client.internal.rpc.Stop;
import java.util.ArrayList;
import java.util.List;

/** Holds changes, across batches and reconnects, until their transaction is known to have ended. */
final class TransactionDelivery implements Delivery {
    /** Ends the subscription before a transaction that is over the cap. */
    static final class TooLarge extends TailraceException {
        private static final long serialVersionUID = 1L;

        TooLarge(Lsn lsn, long maxBytes) {
            super(
                    "TRANSACTION_TOO_LARGE",
                    "The transaction at %s is over the cap of %d bytes. Raise the cap, or handle changes or batches."
                            .formatted(lsn, maxBytes),
                    null,
                    null);
        }
    }

    private final long maxBytes;
    private final Handler<List<Change>> handler;
    private final Stop stop;
    private final List<Change> held = new ArrayList<>();
    private long heldBytes;

    TransactionDelivery(long maxBytes, Handler<List<Change>> handler, Stop stop) {
        this.maxBytes = maxBytes;
        this.handler = handler;
        this.stop = stop;
    }

    @Override
    public void deliver(Batch batch, Progress progress) throws Exception {
        for (Change change : batch.changes()) {
            long size = WireOrigin.sizeOf(change);
            if (isHolding() && !joins(change, size)) {
                finish(progress);
            }
            held.add(change);
            heldBytes += size;
            if (heldBytes > maxBytes && !(change instanceof Read)) {
                throw new TooLarge(lsn(), maxBytes);
            }
        }
        if (isHolding()
                && (holdsReads()
                        || batch.completeThrough()
                                .filter(mark -> mark.compareTo(lsn()) >= 0)
                                .isPresent())) {
            finish(progress);
        }
    }

    @Override
    public boolean isHolding() {
        return !held.isEmpty();
    }

    @Override
    public void finish(Progress progress) throws Exception {
        if (isHolding()) {
            stop.check();
            handler.handle(List.copyOf(held));
            progress.reach(held.get(held.size() - 1).position());
            held.clear();
            heldBytes = 0;
        }
    }

    /** Reads belong to no transaction, so a run of them can be cut anywhere. */
    private boolean joins(Change change, long size) {
        return change instanceof Read
                ? holdsReads() && heldBytes + size <= maxBytes
                : !holdsReads() && change.transaction().lsn().equals(lsn());
    }

    private boolean holdsReads() {
        return held.get(0) instanceof Read;
    }

    private Lsn lsn() {
        return held.get(0).transaction().lsn();
    }
}
