package dev.tailrace.service.grpc;

import static java.util.Objects.requireNonNull;

import io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.quarkus.grpc.GlobalInterceptor;
import io.smallrye.common.vertx.VertxContext;
import io.vertx.core.Vertx;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.inject.spi.Prioritized;
import jakarta.inject.Singleton;
import java.util.concurrent.atomic.AtomicBoolean;

/** Cancels a call whose connection is lost. Quarkus's HTTP server reports only a client's explicit cancellation. */
@Singleton
@GlobalInterceptor
public final class Disconnects implements ServerInterceptor, Prioritized {
    /** The context's key for the HTTP exchange that carries its call. Quarkus removes its own before the call begins. */
    static final String EXCHANGE = "tailrace.exchange";

    @Override
    public <Q, R> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
        RoutingContext exchange = VertxContext.isOnDuplicatedContext()
                ? requireNonNull(Vertx.currentContext()).getLocal(RoutingContext.class.getName())
                : null;
        if (exchange != null) {
            requireNonNull(Vertx.currentContext()).putLocal(EXCHANGE, exchange);
        }
        EndsOnce<Q> listener = new EndsOnce<>(next.startCall(call, headers));
        if (exchange != null) {
            // Quarkus begins a call at its first event, and none comes while another stream of the connection is
            // stalled.
            exchange.vertx().runOnContext(_ -> {
                if (!call.isReady()) {
                    listener.onReady();
                }
            });
            exchange.addEndHandler(_ -> {
                if (!exchange.response().ended()) {
                    listener.onCancel();
                }
            });
        }
        return listener;
    }

    @Override
    public int getPriority() {
        return Integer.MAX_VALUE;
    }

    private static final class EndsOnce<Q> extends SimpleForwardingServerCallListener<Q> {
        private final AtomicBoolean ended = new AtomicBoolean();

        EndsOnce(ServerCall.Listener<Q> listener) {
            super(listener);
        }

        @Override
        public void onCancel() {
            if (!ended.getAndSet(true)) {
                super.onCancel();
            }
        }

        @Override
        public void onComplete() {
            if (!ended.getAndSet(true)) {
                super.onComplete();
            }
        }
    }
}
