package dev.tailrace.service.grpc;

import static java.util.Objects.requireNonNull;

import io.grpc.stub.ServerCallStreamObserver;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.RoutingContext;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/**
 * Asks a stream for one message whenever the transport is ready for it. A {@code Multi} that is returned to Quarkus is
 * drained without regard to the client. Every signal is moved to the call's context, so the fields need no locks.
 */
final class FlowControl<T> implements Flow.Subscriber<T> {
    private final ServerCallStreamObserver<T> call;
    private final Context context = requireNonNull(Vertx.currentContext());
    private final @Nullable RoutingContext exchange = context.getLocal(Disconnects.EXCHANGE);
    private Flow.@Nullable Subscription stream;
    private int unwritten;
    private boolean requested;
    private boolean over;

    /** Must be made on the call's context, before the service method returns. */
    FlowControl(ServerCallStreamObserver<T> call) {
        this.call = call;
        call.setOnReadyHandler(() -> onContext(this::request));
        call.setOnCancelHandler(() -> onContext(this::cancel));
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
        context.runOnContext(_ -> {
            stream = subscription;
            if (over) {
                subscription.cancel();
            } else {
                request();
            }
        });
    }

    @Override
    public void onNext(T message) {
        onContext(() -> {
            requested = false;
            call.onNext(message);
            if (!call.isReady()) {
                awaitWrite();
            }
            request();
        });
    }

    @Override
    public void onError(Throwable failure) {
        onContext(() -> {
            over = true;
            call.onError(Statuses.of(failure));
        });
    }

    @Override
    public void onComplete() {
        onContext(() -> {
            over = true;
            call.onCompleted();
        });
    }

    /**
     * One stalled stream makes Netty call every stream of its connection unready. So a stream also goes on once its own
     * messages have left, which an empty write shows by completing after them.
     */
    private void awaitWrite() {
        unwritten++;
        if (exchange != null) {
            exchange.response()
                    .write(Buffer.buffer())
                    .onSuccess(_ -> onContext(() -> {
                        unwritten--;
                        request();
                    }));
        }
    }

    private void request() {
        if (stream != null && !requested && (unwritten == 0 || call.isReady())) {
            requested = true;
            stream.request(1);
        }
    }

    private void cancel() {
        over = true;
        if (stream != null) {
            stream.cancel();
        }
    }

    private void onContext(Runnable signal) {
        context.runOnContext(_ -> {
            try {
                if (!over) {
                    signal.run();
                }
            } catch (IllegalStateException closedUnderUs) {
                cancel();
            }
        });
    }
}
