package dev.tailrace.client.internal.rpc;

import com.google.protobuf.Empty;
import com.google.protobuf.Timestamp;
import dev.tailrace.client.End;
import dev.tailrace.client.Operation;
import dev.tailrace.client.Position;
import dev.tailrace.client.Start;
import dev.tailrace.client.SubscriptionRequest;
import dev.tailrace.client.TableSelection;
import dev.tailrace.v1.SubscribeRequest;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The SDK's requests as the contract's messages. */
public final class Requests {
    private Requests() {}

    /** Returns the request of a call: the first, or one that resumes from a position that an earlier call gave. */
    static SubscribeRequest subscribe(SubscriptionRequest request, @Nullable Position resume) {
        SubscribeRequest.Builder message = SubscribeRequest.newBuilder()
                .setSource(request.source())
                .addAllTables(request.tables().stream().map(Requests::selection).toList())
                .setStart(start(resume == null ? request.start() : Start.after(resume)))
                .addAllSnapshotTables(resume == null ? request.snapshotTables() : List.of())
                .setNetChanges(request.netChanges());
        End end = request.end();
        return (end == null ? message : message.setEnd(end(end))).build();
    }

    public static Timestamp timestamp(Instant time) {
        return Timestamp.newBuilder()
                .setSeconds(time.getEpochSecond())
                .setNanos(time.getNano())
                .build();
    }

    public static dev.tailrace.v1.Operation operation(Operation operation) {
        return dev.tailrace.v1.Operation.valueOf("OPERATION_" + operation);
    }

    private static dev.tailrace.v1.TableSelection selection(TableSelection table) {
        return dev.tailrace.v1.TableSelection.newBuilder()
                .setTable(table.table())
                .addAllOperations(
                        table.operations().stream().map(Requests::operation).toList())
                .addAllColumns(table.columns())
                .addAllWhenChanged(table.whenChanged())
                .setOnlyChangedColumns(table.onlyChangedColumns())
                .setOmitBefore(table.omitBefore())
                .setPredicate(table.predicate())
                .build();
    }

    static dev.tailrace.v1.Start.Builder start(Start start) {
        var message = dev.tailrace.v1.Start.newBuilder();
        if (start instanceof Start.After after) {
            return message.setPosition(after.position().text());
        } else if (start instanceof Start.AfterLsn after) {
            return message.setAfterLsn(after.lsn().text());
        } else if (start instanceof Start.AtLsn at) {
            return message.setAtLsn(at.lsn().text());
        } else if (start instanceof Start.AtTime at) {
            return message.setTime(timestamp(at.time()));
        } else if (start instanceof Start.Earliest) {
            return message.setEarliest(Empty.getDefaultInstance());
        } else if (start instanceof Start.Snapshot) {
            return message.setSnapshot(Empty.getDefaultInstance());
        }
        return message.setNow(Empty.getDefaultInstance());
    }

    private static dev.tailrace.v1.End.Builder end(End end) {
        var message = dev.tailrace.v1.End.newBuilder();
        if (end instanceof End.Through through) {
            return message.setLsn(through.lsn().text());
        } else if (end instanceof End.Before before) {
            return message.setTime(timestamp(before.time()));
        }
        return message.setCaughtUp(Empty.getDefaultInstance());
    }
}
