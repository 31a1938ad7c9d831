package dev.tailrace.service.simulation;

import com.google.common.collect.Lists;
import dev.tailrace.contract.Reasons;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.testing.Observation;
import dev.tailrace.testing.Write;
import dev.tailrace.v1.Batch;
import dev.tailrace.v1.SubscribeRequest;
import dev.tailrace.v1.SubscribeResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A call that keeps what it gets, and reads on unless it is told to stall. */
final class Tap implements Call.Listener {
    final List<SubscribeResponse> messages = new ArrayList<>();
    final List<Decoder.Positioned> changes = new ArrayList<>();
    private final Decoder decoder = new Decoder();
    private final Call call;

    /** The last that the service gave. */
    String position = "";

    Optional<Throwable> failure = Optional.empty();
    boolean ended;
    /** It reads no more once it has that many changes. */
    int stallsAfter = Integer.MAX_VALUE;

    Tap(Replica replica, SubscribeRequest request) {
        call = replica.subscribe(request, this);
    }

    @Override
    public void onMessage(SubscribeResponse message) {
        messages.add(message);
        changes.addAll(decoder.read(message));
        position = message.hasBatch() ? message.getBatch().getPosition() : position;
        if (changes.size() < stallsAfter) {
            call.askForNext();
        }
    }

    @Override
    public void onEnd(Optional<Throwable> cause) {
        failure = cause;
        ended = true;
    }

    void readOn() {
        stallsAfter = Integer.MAX_VALUE;
        call.askForNext();
    }

    /** Returns its position. */
    String hangUp() {
        call.cancel();
        return position;
    }

    Batch lastBatch() {
        return Lists.reverse(messages).stream()
                .filter(SubscribeResponse::hasBatch)
                .map(SubscribeResponse::getBatch)
                .findFirst()
                .orElse(Batch.getDefaultInstance());
    }

    List<Write> writes() {
        return changes.stream()
                .map(change -> change.seen() instanceof Observation.Read read
                        ? Write.insert(read.table(), read.row())
                        : ((Observation.Changed) change.seen()).write())
                .toList();
    }

    List<Long> ids() {
        return writes().stream().map(write -> (Long) write.key()).toList();
    }

    /** The reason and the table of the error that ended it, or "none". */
    String error() {
        return failure.map(cause -> cause instanceof TailraceException known
                        ? Reasons.name(known.reason())
                                + known.table().map(table -> " " + table).orElse("")
                        : cause.toString())
                .orElse("none");
    }
}
