package dev.tailrace.service.http;

import dev.tailrace.contract.Reasons;
import dev.tailrace.service.access.AccessLog;
import dev.tailrace.service.access.Authenticator;
import dev.tailrace.service.access.Caller;
import dev.tailrace.service.access.Credentials;
import dev.tailrace.service.error.TailraceException;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.core.Context;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.function.Consumer;

/** Access control for plain HTTP routes. Health checks need no caller, as they say nothing of any source's data. */
@Singleton
public final class HttpAccess {
    private static final int AHEAD_OF_ROUTES = 1_000;

    private final Authenticator authenticator;

    HttpAccess(Authenticator authenticator) {
        this.authenticator = authenticator;
    }

    void guardMetrics(@Observes Filters filters) {
        filters.register(
                exchange -> {
                    if (exchange.normalizedPath().startsWith("/q/metrics")) {
                        identify(exchange, true, caller -> {
                            caller.requireMetrics();
                            exchange.next();
                        });
                    } else {
                        exchange.next();
                    }
                },
                AHEAD_OF_ROUTES);
    }

    /** Goes on with the request's caller, on the request's context. What the handler throws becomes the response. */
    public void identify(RoutingContext exchange, boolean routine, Consumer<Caller> handler) {
        AccessLog log = new AccessLog(
                exchange.request().method() + " " + exchange.normalizedPath(),
                String.valueOf(exchange.request().remoteAddress()),
                "");
        Context context = exchange.vertx().getOrCreateContext();
        authenticator
                .identify(new Credentials(
                        exchange.request().getHeader(HttpHeaders.AUTHORIZATION),
                        exchange.request().sslSession()))
                .emitOn(task -> context.runOnContext(ignored -> task.run()))
                .invoke(caller -> log.identified(caller, routine))
                .invoke(handler)
                .subscribe()
                .with(ignored -> {}, failure -> {
                    log.failed(failure);
                    refuse(exchange, failure);
                });
    }

    public static void refuse(RoutingContext exchange, Throwable failure) {
        if (!(failure instanceof TailraceException known)) {
            exchange.fail(failure);
            return;
        }
        int status = switch (Reasons.code(known.reason())) {
            case UNAUTHENTICATED -> 401;
            case PERMISSION_DENIED -> 403;
            case NOT_FOUND -> 404;
            case UNAVAILABLE -> 503;
            case INTERNAL -> 500;
            default -> 400;
        };
        exchange.response()
                .setStatusCode(status)
                .putHeader(HttpHeaders.CONTENT_TYPE, "text/plain; charset=utf-8")
                .putHeader("X-Content-Type-Options", "nosniff")
                .end(Reasons.name(known.reason()) + ": " + known.getMessage());
    }
}
