package dev.tailrace.service.encoding;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_INVALID_REQUEST;

import com.google.protobuf.Timestamp;
import dev.tailrace.service.capture.Commit;
import dev.tailrace.service.catalog.Column;
import dev.tailrace.service.catalog.ColumnType;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.catalog.Shape;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.v1.Absent;
import dev.tailrace.v1.LogPoint;
import dev.tailrace.v1.TableSchema;
import dev.tailrace.v1.Value;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** The small messages of the contract. */
public final class Messages {
    private Messages() {}

    public static Timestamp timestamp(Instant time) {
        return Timestamp.newBuilder()
                .setSeconds(time.getEpochSecond())
                .setNanos(time.getNano())
                .build();
    }

    public static com.google.protobuf.Duration duration(Duration time) {
        return com.google.protobuf.Duration.newBuilder()
                .setSeconds(time.toSeconds())
                .setNanos(time.toNanosPart())
                .build();
    }

    public static Instant instant(Timestamp time) {
        if (time.getSeconds() < -62_135_596_800L || time.getSeconds() > 253_402_300_799L) {
            throw new TailraceException(ERROR_REASON_INVALID_REQUEST, "A time must lie in the years 1 to 9999.");
        }
        return Instant.ofEpochSecond(time.getSeconds(), time.getNanos());
    }

    public static LogPoint point(Commit commit) {
        return LogPoint.newBuilder()
                .setLsn(commit.lsn().toString())
                .setTime(timestamp(commit.committed()))
                .build();
    }

    public static Value absent(Absent why) {
        return Value.newBuilder().setAbsent(why).build();
    }

    /** Describes the given columns of an instance, which are indexes in ascending order. */
    public static TableSchema schema(Instance instance, List<Integer> columns, List<String> uncaptured) {
        Shape shape = instance.shape();
        TableSchema.Builder schema = TableSchema.newBuilder()
                .setId(instance.schemaId())
                .setSchema(instance.table().schema())
                .setName(instance.table().name())
                .setQualifiedName(instance.table().toString())
                .setCaptureInstance(instance.name())
                .addAllUncapturedColumns(uncaptured)
                .setAllowsPartitionSwitch(shape.allowsSwitch());
        columns.forEach(index -> schema.addColumns(column(shape.columns().get(index))));
        if (columns.containsAll(shape.key())) {
            shape.key().forEach(index -> schema.addKey(columns.indexOf(index)));
        }
        return schema.build();
    }

    private static dev.tailrace.v1.Column column(Column column) {
        ColumnType type = column.type();
        return dev.tailrace.v1.Column.newBuilder()
                .setName(column.name())
                .setType(type.name())
                .setLength(type.length())
                .setPrecision(type.kind() == ColumnType.Kind.DECIMAL ? type.precision() : 0)
                .setScale(type.scale())
                .setNullable(column.nullable())
                .setComputed(column.computed())
                .setDropped(column.dropped())
                .setProblem(column.problem().orElse(""))
                .build();
    }
}
