package dev.tailrace.client.internal.decode;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Timestamp;
import dev.tailrace.client.Change;
import dev.tailrace.client.Coverage;
import dev.tailrace.client.Delete;
import dev.tailrace.client.Erasure;
import dev.tailrace.client.Insert;
import dev.tailrace.client.Lsn;
import dev.tailrace.client.Operation;
import dev.tailrace.client.Origin;
import dev.tailrace.client.PastChange;
import dev.tailrace.client.Position;
import dev.tailrace.client.RowAsOf;
import dev.tailrace.client.Sequence;
import dev.tailrace.client.Transaction;
import dev.tailrace.client.Update;
import dev.tailrace.v1.CoveredSpan;
import dev.tailrace.v1.EraseRowResponse;
import dev.tailrace.v1.GetHistoryResponse;
import dev.tailrace.v1.GetRowAsOfResponse;
import dev.tailrace.v1.HistoryCoverage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Decodes the answers of one history call. */
public final class HistoryDecoder {
    private final Fragments fragments = new Fragments();
    private final ChangeReader reader = new ChangeReader(fragments);
    private String changedBy = "";

    private record Past(Sequence sequence, Transaction transaction) implements Origin {
        @Override
        public Position position() {
            throw new IllegalStateException("A change from history has no position.");
        }
    }

    /** Returns the changes of a response, if it has any. */
    public List<PastChange> changes(GetHistoryResponse response) throws InvalidProtocolBufferException {
        if (response.hasOutline()) {
            changedBy = response.getOutline().getChangedByColumn();
        }
        if (response.hasSchema()) {
            reader.define(response.getSchema().getId(), Messages.schema(response.getSchema()));
        }
        if (response.hasFragment()) {
            fragments.add(response.getFragment());
        }
        List<PastChange> changes = new ArrayList<>();
        for (dev.tailrace.v1.Transaction sent : response.getBatch().getTransactionsList()) {
            Transaction transaction =
                    new Transaction(new Lsn(sent.getLsn()), null, null, instant(sent.getCommitTime()));
            for (dev.tailrace.v1.Change each : sent.getChangesList()) {
                Change change = read(each, transaction);
                changes.add(new PastChange(change, author(change)));
            }
        }
        if (!changes.isEmpty()) {
            fragments.clear();
        }
        return changes;
    }

    private Change read(dev.tailrace.v1.Change sent, Transaction transaction) throws InvalidProtocolBufferException {
        Change change = reader.read(sent.toByteArray(), new WireOrigin.Shared(transaction, "", ""));
        Origin origin = new Past(change.sequence(), transaction);
        if (change instanceof Update update) {
            return new Update(update.before(), update.after(), update.changed(), origin);
        }
        return change instanceof Delete ? new Delete(change.row(), origin) : new Insert(change.row(), origin);
    }

    private Optional<String> author(Change change) {
        boolean known = !(change instanceof Delete)
                && change.schema().columns().stream()
                        .anyMatch(column -> column.name().equals(changedBy))
                && change.row().presence(changedBy).isKnown();
        return known ? Optional.ofNullable(change.row().format(changedBy)) : Optional.empty();
    }

    public RowAsOf row(GetRowAsOfResponse response) throws InvalidProtocolBufferException {
        if (!response.hasCoverage()) {
            throw new InvalidProtocolBufferException("the answer has no coverage");
        }
        Coverage coverage = coverage(response.getCoverage());
        return switch (response.getState()) {
            case ROW_STATE_PRESENT -> {
                reader.define(1, Messages.schema(response.getSchema()));
                var image = dev.tailrace.v1.Change.newBuilder()
                        .setOperation(dev.tailrace.v1.Operation.OPERATION_INSERT)
                        .setSchemaId(1)
                        .addAllAfter(response.getValuesList());
                yield new RowAsOf.Present(
                        read(image.build(), new Transaction(Lsn.ZERO, null, null, null))
                                .row(),
                        coverage);
            }
            case ROW_STATE_ABSENT -> new RowAsOf.Absent(coverage);
            default -> new RowAsOf.Unknown(response.getWhyUnknown(), coverage);
        };
    }

    public static Coverage coverage(HistoryCoverage coverage) {
        return new Coverage(
                coverage.getTable(),
                coverage.getSpansList().stream().map(HistoryDecoder::span).toList(),
                coverage.getComplete(),
                coverage.hasErasedThrough() ? Optional.of(instant(coverage.getErasedThrough())) : Optional.empty(),
                coverage.getErasedRows(),
                coverage.getLargeValueLimit());
    }

    public static Erasure erasure(EraseRowResponse response) {
        return new Erasure(
                response.getRemovedChanges(), instant(response.getErasedThrough()), response.getUnsearchedSpans());
    }

    private static Coverage.Span span(CoveredSpan span) {
        return new Coverage.Span(
                Messages.point(span.getFrom()).orElseThrow(),
                Messages.point(span.getTo()).orElseThrow(),
                span.getArchived(),
                List.copyOf(span.getColumnsList()),
                List.copyOf(span.getLeftOutColumnsList()),
                span.getOperationsList().stream()
                        .map(operation -> Operation.valueOf(operation.name().replace("OPERATION_", "")))
                        .toList(),
                span.getOnlyChangedColumns(),
                Optional.of(span.getGapBefore()).filter(why -> !why.isEmpty()));
    }

    private static Instant instant(Timestamp time) {
        return Instant.EPOCH.plusSeconds(time.getSeconds()).plusNanos(time.getNanos());
    }
}
