package dev.tailrace.service.http;

import dev.tailrace.contract.Reasons;
import dev.tailrace.service.access.AccessLog;
import dev.tailrace.service.access.Authenticator;
import dev.tailrace.service.access.Caller;
import dev.tailrace.service.access.Credentials;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.loop.Steps;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.smallrye.mutiny.Multi;
import io.vertx.core.Context;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.function.Consumer;
import java.util.function.Function;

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
        Context context = exchange.vertx().getOrCreateContext();
        Function<Caller, Multi<Caller>> handle = caller -> Steps.just(caller)
                .emitOn(task -> context.runOnContext(_ -> task.run()))
                .invoke(handler)
                .toMulti();
        answer(exchange, "", routine, handle).subscribe().with(_ -> {}, failure -> refuse(exchange, failure));
    }

    /** Works out an answer for the request's caller, on any thread. The detail is for the access log. */
    public <T> Multi<T> answer(
            RoutingContext exchange, String detail, boolean routine, Function<Caller, Multi<T>> answer) {
        AccessLog log = new AccessLog(
                exchange.request().method() + " " + exchange.normalizedPath(),
                String.valueOf(exchange.request().remoteAddress()),
                detail);
        return authenticator
                .identify(new Credentials(
                        exchange.request().getHeader(HttpHeaders.AUTHORIZATION),
                        exchange.request().sslSession()))
                .invoke(caller -> log.identified(caller, routine))
                .onItem()
                .transformToMulti(answer)
                .onFailure()
                .invoke(log::failed);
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
