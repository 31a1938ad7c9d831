package dev.tailrace.client.internal.fake;

import dev.tailrace.client.internal.rpc.Endpoint;
import dev.tailrace.contract.Reasons;
import dev.tailrace.v1.ErrorReason;
import dev.tailrace.v1.SubscribeRequest;
import dev.tailrace.v1.SubscribeResponse;
import dev.tailrace.v1.TableSchema;
import dev.tailrace.v1.TableSelection;
import dev.tailrace.v1.TailraceServiceGrpc;
import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.StatusRuntimeException;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.grpc.inprocess.InProcessServerBuilder;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;

/** Serves a log over gRPC's in-process transport. */
public final class FakeService implements Endpoint, AutoCloseable {
    private final String address = InProcessServerBuilder.generateName();
    private final FakeLog log;
    private final Server server;

    public FakeService(FakeLog log) {
        this.log = log;
        try {
            server = InProcessServerBuilder.forName(address)
                    .directExecutor()
                    .addService(new Calls())
                    .build()
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String name() {
        return "the fake";
    }

    @Override
    public ManagedChannel open() {
        return InProcessChannelBuilder.forName(address).directExecutor().build();
    }

    public void fail(String reason, String message) {
        ErrorReason known = ErrorReason.valueOf("ERROR_REASON_" + reason);
        synchronized (log) {
            log.calls.forEach(call -> call.fail(error(known, message)));
            log.calls.clear();
        }
    }

    @Override
    public void close() {
        server.shutdownNow();
    }

    private final class Calls extends TailraceServiceGrpc.TailraceServiceImplBase {
        @Override
        public void subscribe(SubscribeRequest request, StreamObserver<SubscribeResponse> out) {
            synchronized (log) {
                try {
                    FakeCall call = begin(request, out);
                    call.catchUp();
                    if (request.hasEnd()) {
                        out.onCompleted();
                    } else {
                        log.calls.add(call);
                        ((ServerCallStreamObserver<SubscribeResponse>) out)
                                .setOnCancelHandler(() -> log.calls.remove(call));
                    }
                } catch (StatusRuntimeException refusal) {
                    out.onError(refusal);
                }
            }
        }
    }

    private FakeCall begin(SubscribeRequest request, StreamObserver<SubscribeResponse> out) {
        if (request.getNetChanges()
                || request.getSnapshotTablesCount() > 0
                || (request.hasEnd() && !request.getEnd().hasCaughtUp())) {
            throw unsupported("net changes, snapshot tables, or an end other than caught-up");
        }
        List<Predicate<TableSchema>> names =
                request.getTablesList().stream().map(this::matcher).toList();
        Predicate<TableSchema> selected = names.stream().reduce(Predicate::or).orElse(table -> true);
        return switch (request.getStart().getKindCase()) {
            case EARLIEST, SNAPSHOT -> new FakeCall(log, selected, 0, 0, out);
            case NOW -> new FakeCall(log, selected, log.entries.size(), 0, out);
            case POSITION -> {
                Matcher parts = FakeCall.POSITION.matcher(request.getStart().getPosition());
                if (!parts.matches() || Integer.parseInt(parts.group(1)) > log.entries.size()) {
                    throw error(ErrorReason.ERROR_REASON_INVALID_POSITION, "This fake did not give that position.");
                }
                yield new FakeCall(
                        log, selected, Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2)), out);
            }
            default -> throw unsupported("a start at an LSN or a time");
        };
    }

    private Predicate<TableSchema> matcher(TableSelection selection) {
        if (!selection.toBuilder().clearTable().build().equals(TableSelection.getDefaultInstance())) {
            throw unsupported("filters");
        }
        Predicate<TableSchema> named =
                table -> table.getQualifiedName().equalsIgnoreCase(FakeLog.qualify(selection.getTable()));
        if (log.tables.stream().noneMatch(named)) {
            throw error(
                    ErrorReason.ERROR_REASON_TABLE_NOT_FOUND,
                    "The fake has no table " + selection.getTable() + ", and reads no patterns.");
        }
        return named;
    }

    private static StatusRuntimeException unsupported(String what) {
        return error(ErrorReason.ERROR_REASON_INVALID_REQUEST, "The fake does not support " + what + ".");
    }

    private static StatusRuntimeException error(ErrorReason reason, String message) {
        return Reasons.status(reason, message, Map.of());
    }
}
