package dev.tailrace.service.console;

import dev.tailrace.contract.Reasons;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.http.HttpAccess;
import dev.tailrace.v1.ErrorReason;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.Cancellable;
import io.vertx.core.Context;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.RoutingContext;
import org.jboss.logging.Logger;

/** Answers a request with one JSON object a line. The next is asked for only once the transport has taken the last. */
final class Lines {
    private static final Logger LOG = Logger.getLogger(Lines.class);

    private final RoutingContext exchange;
    private final HttpServerResponse response;
    private final Context context;

    /** Must be made on the request's context. */
    Lines(RoutingContext exchange) {
        this.exchange = exchange;
        response = exchange.response();
        context = exchange.vertx().getOrCreateContext();
    }

    void send(Multi<JsonObject> answer) {
        Cancellable sending = answer.map(Lines::line)
                .onItem()
                .transformToUniAndConcatenate(this::write)
                .subscribe()
                .with(
                        written -> {},
                        failure -> context.runOnContext(_ -> fail(failure)),
                        () -> context.runOnContext(_ -> response.end()));
        exchange.addEndHandler(_ -> sending.cancel());
        if (response.closed()) {
            sending.cancel();
        }
    }

    /** A write fails only when the client has gone, which cancels the answer. */
    private Uni<Boolean> write(Buffer line) {
        return Uni.createFrom()
                .emitter(taken -> context.runOnContext(_ -> {
                    if (!response.headWritten()) {
                        response.setChunked(true)
                                .putHeader(HttpHeaders.CONTENT_TYPE, "application/x-ndjson")
                                .putHeader("X-Accel-Buffering", "no");
                    }
                    response.write(line).onSuccess(done -> taken.complete(true));
                }));
    }

    /** Once the status has been sent, a failure can only be the last line. */
    private void fail(Throwable failure) {
        TailraceException known = failure instanceof TailraceException expected ? expected : unexpected(failure);
        if (response.headWritten()) {
            response.end(line(JsonObject.of("error", error(known))));
        } else {
            HttpAccess.refuse(exchange, known);
        }
    }

    static JsonObject error(TailraceException failure) {
        return new JsonObject().put("reason", Reasons.name(failure.reason())).put("message", failure.getMessage());
    }

    private static TailraceException unexpected(Throwable failure) {
        LOG.error("A request of the console failed.", failure);
        return new TailraceException(ErrorReason.ERROR_REASON_INTERNAL, "The service failed. Its log has the details.");
    }

    private static Buffer line(JsonObject content) {
        return content.toBuffer().appendString("\n");
    }
}
