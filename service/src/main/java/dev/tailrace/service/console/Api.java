package dev.tailrace.service.console;

import com.google.protobuf.Message;
import dev.tailrace.service.access.Caller;
import dev.tailrace.service.grpc.RequestSummary;
import dev.tailrace.service.grpc.TailraceEndpoint;
import dev.tailrace.service.history.History;
import dev.tailrace.service.http.HttpAccess;
import dev.tailrace.v1.GetHistoryRequest;
import dev.tailrace.v1.GetRowAsOfRequest;
import dev.tailrace.v1.ListSourcesRequest;
import dev.tailrace.v1.ListSubscriptionsRequest;
import dev.tailrace.v1.ListTablesRequest;
import dev.tailrace.v1.SubscribeRequest;
import io.quarkus.grpc.GrpcService;
import io.smallrye.mutiny.Multi;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.handler.BodyHandler;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The routes that the page calls. Each hands its caller to the code that serves gRPC. They take JSON by POST, which
 * keeps keys out of URLs and which no page of another origin can send.
 */
@Singleton
final class Api {
    private static final int MAX_REQUEST_BYTES = 64 * 1024;

    /** The page asks for these every few seconds, so they are logged only when denied. */
    private static final Set<String> POLLED = Set.of("sources", "activity", "subscribers");

    private final HttpAccess access;
    private final TailraceEndpoint endpoint;
    private final History history;
    private final Activity activity;
    private final Subscribers subscribers;

    Api(
            HttpAccess access,
            @GrpcService TailraceEndpoint endpoint,
            History history,
            Activity activity,
            Subscribers subscribers) {
        this.access = access;
        this.endpoint = endpoint;
        this.history = history;
        this.activity = activity;
        this.subscribers = subscribers;
    }

    void route(@Observes Router router) {
        add(router, "sources", ListSourcesRequest::newBuilder, this::sources);
        add(router, "tables", ListTablesRequest::newBuilder, this::tables);
        add(router, "activity", ListSubscriptionsRequest::newBuilder, this::activity);
        add(router, "subscribers", ListSubscriptionsRequest::newBuilder, this::subscribers);
        add(router, "tail", SubscribeRequest::newBuilder, this::tail);
        add(router, "history", GetHistoryRequest::newBuilder, this::history);
        add(router, "as-of", GetRowAsOfRequest::newBuilder, this::asOf);
    }

    private Multi<JsonObject> sources(Caller caller, ListSourcesRequest.Builder request) {
        return endpoint.listSources(caller, request.build())
                .map(sources -> ProtoJson.of(sources).put("caller", caller.name()))
                .toMulti();
    }

    private Multi<JsonObject> tables(Caller caller, ListTablesRequest.Builder request) {
        return endpoint.listTables(caller, request.build()).map(ProtoJson::of).toMulti();
    }

    private Multi<JsonObject> activity(Caller caller, ListSubscriptionsRequest.Builder request) {
        return activity.recent(caller, request.getSource()).toMulti();
    }

    private Multi<JsonObject> subscribers(Caller caller, ListSubscriptionsRequest.Builder request) {
        return subscribers.list(caller, request.getSource()).toMulti();
    }

    private Multi<JsonObject> tail(Caller caller, SubscribeRequest.Builder request) {
        return shown(endpoint.subscribe(caller, request.build()), new Rows()::ofTail);
    }

    private Multi<JsonObject> history(Caller caller, GetHistoryRequest.Builder request) {
        return shown(history.history(caller, request.build()), new Rows()::ofHistory);
    }

    private Multi<JsonObject> asOf(Caller caller, GetRowAsOfRequest.Builder request) {
        return history.asOf(caller, request.build()).map(new Rows()::ofRow).toMulti();
    }

    private static <T> Multi<JsonObject> shown(Multi<T> messages, Function<T, Optional<JsonObject>> line) {
        return messages.map(line).filter(Optional::isPresent).map(Optional::orElseThrow);
    }

    private <B extends Message.Builder> void add(
            Router router, String name, Supplier<B> blank, BiFunction<Caller, B, Multi<JsonObject>> answer) {
        router.post(Pages.PATH + "/api/" + name)
                .consumes("application/json")
                .handler(BodyHandler.create(false).setBodyLimit(MAX_REQUEST_BYTES))
                .handler(exchange -> new Lines(exchange).send(Multi.createFrom().deferred(() -> {
                    B request = ProtoJson.parse(Objects.toString(exchange.body().asString(), ""), blank.get());
                    return access.answer(
                            exchange,
                            RequestSummary.of(request.build()),
                            POLLED.contains(name),
                            caller -> answer.apply(caller, request));
                })));
    }
}
