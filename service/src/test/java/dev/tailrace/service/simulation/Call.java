package dev.tailrace.service.simulation;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.tailrace.v1.SubscribeResponse;
import java.util.Optional;
import java.util.concurrent.Flow;

/** One Subscribe call, read one message at a time. Its listener runs as a task of the loop. */
final class Call implements Flow.Subscriber<byte[]> {
    interface Listener {
        void onMessage(SubscribeResponse message);

        void onEnd(Optional<Throwable> failure);
    }

    private final VirtualLoop loop;
    private final Listener listener;
    private Flow.Subscription stream;
    private boolean over;

    Call(VirtualLoop loop, Listener listener) {
        this.loop = loop;
        this.listener = listener;
    }

    void askForNext() {
        if (!over) {
            stream.request(1);
        }
    }

    void cancel() {
        over = true;
        stream.cancel();
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
        stream = subscription;
        askForNext();
    }

    @Override
    public void onNext(byte[] frame) {
        tell(() -> {
            try {
                listener.onMessage(SubscribeResponse.parseFrom(frame));
            } catch (InvalidProtocolBufferException malformed) {
                throw new AssertionError(malformed);
            }
        });
    }

    @Override
    public void onError(Throwable failure) {
        tell(() -> listener.onEnd(Optional.of(failure)));
    }

    @Override
    public void onComplete() {
        tell(() -> listener.onEnd(Optional.empty()));
    }

    /** Mutiny would swallow a failed assertion. */
    private void tell(Runnable signal) {
        loop.execute(() -> {
            if (!over) {
                signal.run();
            }
        });
    }
}
