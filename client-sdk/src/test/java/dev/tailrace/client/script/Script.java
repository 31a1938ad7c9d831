package dev.tailrace.client.script;

import com.google.protobuf.ByteString;
import com.google.protobuf.Timestamp;
import dev.tailrace.contract.Reasons;
import dev.tailrace.v1.Absent;
import dev.tailrace.v1.Batch;
import dev.tailrace.v1.Change;
import dev.tailrace.v1.Column;
import dev.tailrace.v1.ErrorReason;
import dev.tailrace.v1.Operation;
import dev.tailrace.v1.TableSchema;
import dev.tailrace.v1.Transaction;
import dev.tailrace.v1.Value;
import io.grpc.StatusRuntimeException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Messages for a scripted server. Boat n is inserted at the position "t1.LSN.n". */
public final class Script {
    public static final Value NULL =
            Value.newBuilder().setAbsent(Absent.ABSENT_NULL).build();
    public static final Value UNAVAILABLE =
            Value.newBuilder().setAbsent(Absent.ABSENT_UNAVAILABLE).build();
    public static final Value OMITTED =
            Value.newBuilder().setAbsent(Absent.ABSENT_OMITTED).build();
    public static final TableSchema BOAT =
            table(column("Id", "int"), column("Name", "nvarchar").setNullable(true));
    public static final Instant COMMITTED = Instant.parse("2027-01-02T15:04:05.120Z");

    private Script() {}

    public static Column.Builder column(String name, String type) {
        return Column.newBuilder().setName(name).setType(type);
    }

    /** A table dbo.Boat whose key is its first column. */
    public static TableSchema table(Column.Builder... columns) {
        return TableSchema.newBuilder()
                .setId(1)
                .setSchema("dbo")
                .setName("Boat")
                .setQualifiedName("dbo.Boat")
                .setCaptureInstance("dbo_Boat")
                .addAllColumns(Stream.of(columns).map(Column.Builder::build).toList())
                .addKey(0)
                .build();
    }

    public static Value integer(long value) {
        return Value.newBuilder().setInteger(value).build();
    }

    public static Value text(String value) {
        return Value.newBuilder().setText(value).build();
    }

    public static Value decimal(String value) {
        return Value.newBuilder().setDecimal(value).build();
    }

    public static String lsn(int number) {
        return "0x%020X".formatted(number);
    }

    public static Timestamp timestamp(Instant time) {
        return Timestamp.newBuilder()
                .setSeconds(time.getEpochSecond())
                .setNanos(time.getNano())
                .build();
    }

    public static Change.Builder change(Operation operation, int number) {
        return Change.newBuilder()
                .setOperation(operation)
                .setSchemaId(1)
                .setPositionPart("." + number)
                .setSequence(ByteString.copyFrom(
                        ByteBuffer.allocate(4).putInt(number).array()));
    }

    public static Change.Builder insert(int number, Value... values) {
        return change(Operation.OPERATION_INSERT, number).addAllAfter(List.of(values));
    }

    public static Transaction.Builder transaction(int lsn, Change.Builder... changes) {
        return Transaction.newBuilder()
                .setLsn(lsn(lsn))
                .setPositionPart(String.valueOf(lsn))
                .setId(ByteString.fromHex("00AB"))
                .setBeginTime(timestamp(COMMITTED.minusSeconds(1)))
                .setCommitTime(timestamp(COMMITTED))
                .addAllChanges(Stream.of(changes).map(Change.Builder::build).toList());
    }

    public static Transaction.Builder boats(int lsn, int... ids) {
        return transaction(
                lsn,
                IntStream.of(ids)
                        .mapToObj(id -> insert(id, integer(id), text("boat " + id)))
                        .toArray(Change.Builder[]::new));
    }

    /** A batch whose position is that of its last change. */
    public static Batch.Builder batch(Transaction.Builder... transactions) {
        Transaction.Builder last = transactions[transactions.length - 1];
        return heartbeat("t1." + last.getPositionPart()
                        + last.getChanges(last.getChangesCount() - 1).getPositionPart())
                .setPositionPrefix("t1.")
                .addAllTransactions(
                        Stream.of(transactions).map(Transaction.Builder::build).toList());
    }

    public static Batch.Builder heartbeat(String position) {
        return Batch.newBuilder().setPosition(position);
    }

    public static StatusRuntimeException error(ErrorReason reason, String message) {
        return Reasons.status(reason, message, Map.of(Reasons.TABLE, "dbo.Boat"));
    }
}
