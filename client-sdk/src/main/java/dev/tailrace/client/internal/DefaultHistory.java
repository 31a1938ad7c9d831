package dev.tailrace.client.internal;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import dev.tailrace.client.Coverage;
import dev.tailrace.client.Erasure;
import dev.tailrace.client.Handler;
import dev.tailrace.client.HandlerException;
import dev.tailrace.client.History;
import dev.tailrace.client.HistoryRequest;
import dev.tailrace.client.PastChange;
import dev.tailrace.client.RowAsOf;
import dev.tailrace.client.TailraceException;
import dev.tailrace.client.internal.decode.HistoryDecoder;
import dev.tailrace.client.internal.rpc.Answers;
import dev.tailrace.client.internal.rpc.Replicas;
import dev.tailrace.client.internal.rpc.Requests;
import dev.tailrace.v1.EraseRowRequest;
import dev.tailrace.v1.EraseRowResponse;
import dev.tailrace.v1.GetHistoryRequest;
import dev.tailrace.v1.GetHistoryResponse;
import dev.tailrace.v1.GetRowAsOfRequest;
import dev.tailrace.v1.GetRowAsOfResponse;
import dev.tailrace.v1.HistoryServiceGrpc;
import dev.tailrace.v1.KeyPart;
import dev.tailrace.v1.ListArchiveRequest;
import dev.tailrace.v1.ListArchiveResponse;
import io.grpc.MethodDescriptor;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** The history calls of one source. */
record DefaultHistory(Replicas replicas, String source) implements History {
    private interface Reading<T> {
        T from(Answers answers) throws InvalidProtocolBufferException, InterruptedException;
    }

    @Override
    public Coverage read(HistoryRequest asked, Handler<List<String>> columns, Handler<PastChange> changes) {
        var request = GetHistoryRequest.newBuilder()
                .setSource(source)
                .setTable(asked.table())
                .addAllKey(parts(asked.key()))
                .addAllColumns(asked.columns());
        asked.from().map(Requests::timestamp).ifPresent(request::setFrom);
        asked.until().map(Requests::timestamp).ifPresent(request::setUntil);
        return call(HistoryServiceGrpc.getGetHistoryMethod(), request.build(), answers -> {
            HistoryDecoder decoder = new HistoryDecoder();
            while (true) {
                GetHistoryResponse response = GetHistoryResponse.parseFrom(next(answers));
                if (response.hasCoverage()) {
                    return HistoryDecoder.coverage(response.getCoverage());
                }
                if (response.hasOutline()) {
                    handle(columns, List.copyOf(response.getOutline().getColumnsList()));
                }
                for (PastChange change : decoder.changes(response)) {
                    handle(changes, change);
                }
            }
        });
    }

    @Override
    public RowAsOf rowAsOf(String table, Map<String, String> key, List<String> columns, Instant time) {
        var request = GetRowAsOfRequest.newBuilder()
                .setSource(source)
                .setTable(table)
                .addAllKey(parts(key))
                .addAllColumns(columns)
                .setTime(Requests.timestamp(time));
        return call(
                HistoryServiceGrpc.getGetRowAsOfMethod(),
                request.build(),
                answers -> new HistoryDecoder().row(GetRowAsOfResponse.parseFrom(next(answers))));
    }

    @Override
    public List<Coverage> listArchive() {
        return call(
                HistoryServiceGrpc.getListArchiveMethod(),
                ListArchiveRequest.newBuilder().setSource(source).build(),
                answers -> ListArchiveResponse.parseFrom(next(answers)).getTablesList().stream()
                        .map(HistoryDecoder::coverage)
                        .toList());
    }

    @Override
    public Erasure erase(String table, Map<String, String> key) {
        var request =
                EraseRowRequest.newBuilder().setSource(source).setTable(table).addAllKey(parts(key));
        return call(
                HistoryServiceGrpc.getEraseRowMethod(),
                request.build(),
                answers -> HistoryDecoder.erasure(EraseRowResponse.parseFrom(next(answers))));
    }

    private <T> T call(MethodDescriptor<?, ?> method, MessageLite request, Reading<T> reading) {
        try (Answers answers = new Answers(replicas, method, request)) {
            return reading.from(answers);
        } catch (InvalidProtocolBufferException | IllegalArgumentException e) {
            throw new TailraceException(
                    "PROTOCOL_ERROR",
                    "The service sent an answer that this SDK cannot use (%s). Check that their versions match."
                            .formatted(e.getMessage()),
                    null,
                    e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new TailraceException(
                    "INTERRUPTED", "The thread was interrupted before the answer was whole.", null, e);
        }
    }

    private static byte[] next(Answers answers) throws InterruptedException, InvalidProtocolBufferException {
        byte[] response = answers.next();
        if (response == null) {
            throw new InvalidProtocolBufferException("it ends without its coverage");
        }
        return response;
    }

    private static <T> void handle(Handler<T> handler, T item) throws InterruptedException {
        try {
            handler.handle(item);
        } catch (InterruptedException e) {
            throw e;
        } catch (Exception e) {
            throw new HandlerException("HANDLER_FAILED", "The handler threw " + e, null, e);
        }
    }

    private static List<KeyPart> parts(Map<String, String> key) {
        return key.entrySet().stream()
                .map(part -> KeyPart.newBuilder()
                        .setColumn(part.getKey())
                        .setValue(part.getValue())
                        .build())
                .toList();
    }
}
