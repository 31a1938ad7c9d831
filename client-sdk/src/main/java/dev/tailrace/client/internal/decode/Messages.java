package dev.tailrace.client.internal.decode;

import com.google.protobuf.Timestamp;
import dev.tailrace.client.Batch;
import dev.tailrace.client.Change;
import dev.tailrace.client.Column;
import dev.tailrace.client.Ddl;
import dev.tailrace.client.LogPoint;
import dev.tailrace.client.Lsn;
import dev.tailrace.client.Position;
import dev.tailrace.client.SnapshotProgress;
import dev.tailrace.client.SourceInfo;
import dev.tailrace.client.SourceStatus;
import dev.tailrace.client.TableInfo;
import dev.tailrace.client.TableSchema;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The small messages, which the generated classes parse. */
public final class Messages {
    private Messages() {}

    public static SourceInfo source(dev.tailrace.v1.Source source) {
        return new SourceInfo(source.getName(), source.getDatabase(), status(source.getStatus()));
    }

    public static TableInfo table(dev.tailrace.v1.Table table) {
        return new TableInfo(
                schema(table.getSchema()), point(table.getEarliest()), point(table.getLatest()), table.getProblem());
    }

    public static Optional<LogPoint> point(dev.tailrace.v1.LogPoint point) {
        Timestamp time = point.getTime();
        return lsn(point.getLsn())
                .map(lsn -> new LogPoint(
                        lsn, Instant.EPOCH.plusSeconds(time.getSeconds()).plusNanos(time.getNanos())));
    }

    static Batch batch(dev.tailrace.v1.BatchOrBuilder header, List<Change> changes) {
        return new Batch(
                List.copyOf(header.getClearedList()),
                header.getDdlList().stream()
                        .map(ddl -> new Ddl(ddl.getTable(), new Lsn(ddl.getLsn()), ddl.getCommand()))
                        .toList(),
                changes,
                position(header.getPosition()),
                lsn(header.getCompleteThrough()),
                header.getCaughtUp(),
                header.hasSnapshot() ? Optional.of(snapshot(header.getSnapshot())) : Optional.empty(),
                status(header.getStatus()));
    }

    public static TableSchema schema(dev.tailrace.v1.TableSchema schema) {
        return new TableSchema(
                schema.getSchema(),
                schema.getName(),
                schema.getQualifiedName(),
                schema.getCaptureInstance(),
                schema.getColumnsList().stream().map(Messages::column).toList(),
                schema.getKeyList(),
                schema.getUncapturedColumnsList(),
                schema.getAllowsPartitionSwitch());
    }

    public static Duration duration(com.google.protobuf.Duration duration) {
        return Duration.ofSeconds(duration.getSeconds()).plusNanos(duration.getNanos());
    }

    public static Optional<Position> position(String text) {
        return text.isEmpty() ? Optional.empty() : Optional.of(new Position(text));
    }

    public static Optional<Lsn> lsn(String text) {
        return text.isEmpty() ? Optional.empty() : Optional.of(new Lsn(text));
    }

    private static Column column(dev.tailrace.v1.Column column) {
        return new Column(
                column.getName(),
                column.getType(),
                column.getLength(),
                column.getPrecision(),
                column.getScale(),
                column.getNullable(),
                column.getComputed(),
                column.getDropped(),
                column.getProblem());
    }

    private static SnapshotProgress snapshot(dev.tailrace.v1.SnapshotProgress progress) {
        SnapshotProgress.Phase phase = switch (progress.getPhase()) {
            case SNAPSHOT_PHASE_COPIED -> SnapshotProgress.Phase.COPIED;
            case SNAPSHOT_PHASE_CONSISTENT -> SnapshotProgress.Phase.CONSISTENT;
            default -> SnapshotProgress.Phase.COPYING;
        };
        return new SnapshotProgress(phase, progress.getRowsDone(), progress.getEstimatedRows());
    }

    private static SourceStatus status(dev.tailrace.v1.SourceStatus status) {
        SourceStatus.Capture capture = switch (status.getCapture()) {
            case CAPTURE_HEALTH_HEALTHY -> SourceStatus.Capture.HEALTHY;
            case CAPTURE_HEALTH_STALLED -> SourceStatus.Capture.STALLED;
            default -> SourceStatus.Capture.UNKNOWN;
        };
        return new SourceStatus(point(status.getHead()), capture, status.getProblem());
    }
}
