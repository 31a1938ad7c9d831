package dev.tailrace.client.script;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.v1.ErrorReason;
import dev.tailrace.v1.ListSourcesRequest;
import dev.tailrace.v1.ListSourcesResponse;
import dev.tailrace.v1.ListTablesRequest;
import dev.tailrace.v1.ListTablesResponse;
import dev.tailrace.v1.LogPoint;
import dev.tailrace.v1.MapLsnToTimeRequest;
import dev.tailrace.v1.MapLsnToTimeResponse;
import dev.tailrace.v1.MapTimeToLsnRequest;
import dev.tailrace.v1.MapTimeToLsnResponse;
import dev.tailrace.v1.Source;
import dev.tailrace.v1.SubscribeRequest;
import dev.tailrace.v1.SubscribeResponse;
import dev.tailrace.v1.Table;
import dev.tailrace.v1.TailraceServiceGrpc;
import io.grpc.BindableService;
import io.grpc.InsecureServerCredentials;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerCredentials;
import io.grpc.ServerInterceptor;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A gRPC server on loopback that plays one script for each Subscribe call, and repeats the last. */
public final class ScriptedServer extends TailraceServiceGrpc.TailraceServiceImplBase implements AutoCloseable {
    /** The only commit that the look-ups know. */
    public static final LogPoint COMMIT = LogPoint.newBuilder()
            .setLsn(Script.lsn(7))
            .setTime(Script.timestamp(Script.COMMITTED))
            .build();

    public final List<ScriptedCall> calls = new CopyOnWriteArrayList<>();
    public final List<String> authorizations = new CopyOnWriteArrayList<>();
    public final List<MapTimeToLsnRequest> timeRequests = new CopyOnWriteArrayList<>();
    public final List<Source> sources = new CopyOnWriteArrayList<>(
            List.of(Source.newBuilder().setName("shop").setDatabase("Shop").build()));
    public final List<Table> tables = new CopyOnWriteArrayList<>();

    private final List<Consumer<ScriptedCall>> scripts = new CopyOnWriteArrayList<>();
    private final Server server;
    private final int port;

    public ScriptedServer() {
        this(InsecureServerCredentials.create());
    }

    public ScriptedServer(ServerCredentials credentials, BindableService... others) {
        try {
            server = NettyServerBuilder.forAddress(
                            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), credentials)
                    .addService(this)
                    .addServices(
                            Stream.of(others).map(BindableService::bindService).toList())
                    .intercept(new ServerInterceptor() {
                        @Override
                        public <Q, R> ServerCall.Listener<Q> interceptCall(
                                ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
                            authorizations.add(
                                    headers.get(Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER)));
                            return next.startCall(call, headers);
                        }
                    })
                    .build()
                    .start();
            port = server.getPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the address of a server that has just stopped. */
    public static String stopped() {
        try (ScriptedServer gone = new ScriptedServer()) {
            return gone.address();
        }
    }

    public ScriptedServer then(Consumer<ScriptedCall> script) {
        scripts.add(script);
        return this;
    }

    public String address() {
        return "localhost:" + port;
    }

    public SubscribeRequest request(int call) {
        return calls.get(call).request();
    }

    @Override
    public synchronized void subscribe(SubscribeRequest request, StreamObserver<SubscribeResponse> out) {
        ScriptedCall call = new ScriptedCall(request, (ServerCallStreamObserver<SubscribeResponse>) out);
        calls.add(call);
        scripts.get(Math.min(calls.size(), scripts.size()) - 1).accept(call);
    }

    @Override
    public void listSources(ListSourcesRequest request, StreamObserver<ListSourcesResponse> out) {
        answer(out, ListSourcesResponse.newBuilder().addAllSources(sources).build());
    }

    @Override
    public void listTables(ListTablesRequest request, StreamObserver<ListTablesResponse> out) {
        if (request.getSource().equals("shop")) {
            answer(out, ListTablesResponse.newBuilder().addAllTables(tables).build());
        } else {
            out.onError(Script.error(ErrorReason.ERROR_REASON_SOURCE_NOT_FOUND, "No such source."));
        }
    }

    @Override
    public void mapTimeToLsn(MapTimeToLsnRequest request, StreamObserver<MapTimeToLsnResponse> out) {
        timeRequests.add(request);
        var response = MapTimeToLsnResponse.newBuilder();
        answer(
                out,
                (request.getTime().getSeconds() > COMMIT.getTime().getSeconds() ? response : response.setPoint(COMMIT))
                        .build());
    }

    @Override
    public void mapLsnToTime(MapLsnToTimeRequest request, StreamObserver<MapLsnToTimeResponse> out) {
        var response = MapLsnToTimeResponse.newBuilder();
        answer(out, (request.getLsn().equals(COMMIT.getLsn()) ? response.setPoint(COMMIT) : response).build());
    }

    @Override
    public void close() {
        try {
            assertThat(server.shutdownNow().awaitTermination(30, TimeUnit.SECONDS))
                    .isTrue();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    private static <T> void answer(StreamObserver<T> out, T response) {
        out.onNext(response);
        out.onCompleted();
    }
}
