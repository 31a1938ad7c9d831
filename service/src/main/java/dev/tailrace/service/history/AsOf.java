package dev.tailrace.service.history;

import dev.tailrace.service.encoding.Messages;
import dev.tailrace.service.records.Entry;
import dev.tailrace.v1.Absent;
import dev.tailrace.v1.Change;
import dev.tailrace.v1.CoveredSpan;
import dev.tailrace.v1.GetRowAsOfResponse;
import dev.tailrace.v1.HistoryCoverage;
import dev.tailrace.v1.Operation;
import dev.tailrace.v1.RowState;
import dev.tailrace.v1.TableSchema;
import dev.tailrace.v1.Value;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Works out a row at a time from its changes: those up to the time give its values, and the before images of later ones
 * fill in the rest. A value counts only if its column was followed all the way between the change and the time.
 */
final class AsOf {
    private static final Value UNAVAILABLE = Messages.absent(Absent.ABSENT_UNAVAILABLE);

    private final Instant time;
    private final boolean uniqueKey;
    private final Map<String, Known> values = new HashMap<>();
    private final Set<String> followed = new HashSet<>();
    private Optional<CoveredSpan> span = Optional.empty();
    private TableSchema schema = TableSchema.getDefaultInstance();
    private RowState state = RowState.ROW_STATE_UNKNOWN;
    private boolean settled;
    /** When the changes that decide the state were committed, and what they did. */
    private Instant decided = Instant.MIN;

    private boolean openedByInsert;
    private int rowsAdded;

    /** With its column, since that may have been retyped. */
    private record Known(dev.tailrace.v1.Column column, Value value) {}

    AsOf(Instant time, boolean uniqueKey) {
        this.time = time;
        this.uniqueKey = uniqueKey;
    }

    /** Call it ahead of each span's entries. */
    void enter(CoveredSpan next) {
        // A span of the change tables is entered before its end is known, and the next one always joins it.
        boolean joins = span.filter(last -> !last.getArchived() || Coverages.joins(last, next))
                .isPresent();
        span = Optional.of(next);
        if (Coverages.start(next).isAfter(time)) {
            settled |= !joins;
            followed.retainAll(next.getColumnsList());
            return;
        }
        if (!joins) {
            values.clear();
            state = RowState.ROW_STATE_UNKNOWN;
            settled = false;
        }
        followed.clear();
        followed.addAll(next.getColumnsList());
        values.keySet().retainAll(followed);
    }

    void add(Entry entry) {
        Change change = entry.change();
        boolean earlier = !entry.committed().isAfter(time)
                && !Coverages.start(span.orElseThrow()).isAfter(time);
        if (earlier
                || (!settled && state == RowState.ROW_STATE_UNKNOWN)
                || entry.committed().equals(decided)) {
            count(entry);
        }
        if (earlier) {
            if (change.getOperation() != Operation.OPERATION_UPDATE) {
                values.clear();
            }
            state = change.getAfterCount() > 0 ? RowState.ROW_STATE_PRESENT : RowState.ROW_STATE_ABSENT;
            schema = entry.schema();
            learn(entry.schema(), change.getAfterList(), true);
        } else if (!settled) {
            if (state == RowState.ROW_STATE_UNKNOWN) {
                state = change.getBeforeCount() > 0 ? RowState.ROW_STATE_PRESENT : RowState.ROW_STATE_ABSENT;
                schema = entry.schema();
            }
            learn(entry.schema(), change.getBeforeList(), false);
            settled = change.getOperation() != Operation.OPERATION_UPDATE;
        }
    }

    private void count(Entry entry) {
        Operation operation = entry.change().getOperation();
        if (!entry.committed().equals(decided)) {
            decided = entry.committed();
            openedByInsert = operation == Operation.OPERATION_INSERT;
            rowsAdded = 0;
        }
        rowsAdded += operation == Operation.OPERATION_INSERT ? 1 : operation == Operation.OPERATION_DELETE ? -1 : 0;
    }

    private void learn(TableSchema of, List<Value> image, boolean replace) {
        for (int i = 0; i < image.size(); i++) {
            String name = of.getColumns(i).getName();
            if (image.get(i).getAbsent() != Absent.ABSENT_OMITTED
                    && followed.contains(name)
                    && (replace || !values.containsKey(name))) {
                values.put(name, new Known(of.getColumns(i), image.get(i)));
            }
        }
    }

    /** The coverage is that of the spans that were entered. */
    GetRowAsOfResponse answer(HistoryCoverage coverage) {
        boolean covered = Coverages.reach(coverage.getSpansList(), time);
        boolean erased = coverage.hasErasedThrough() && !time.isAfter(Messages.instant(coverage.getErasedThrough()));
        GetRowAsOfResponse.Builder answer = erased
                ? unknown("The row's history of that time was erased.")
                : covered ? answer() : unknown("No span that holds every operation covers that time.");
        LeftOut leftOut = new LeftOut();
        List<Value> row = leftOut.from(answer.getValuesList());
        return answer.clearValues()
                .addAllValues(row)
                .setCoverage(leftOut.told(coverage).toBuilder().setComplete(covered))
                .build();
    }

    private GetRowAsOfResponse.Builder answer() {
        if (state == RowState.ROW_STATE_UNKNOWN) {
            return unknown("The row has no change in the history that is known around that time.");
        }
        if (!uniqueKey && openedByInsert && rowsAdded == 0) {
            return unknown(
                    "One transaction inserted and deleted this key. No index enforces it, so those may be two rows.");
        }
        GetRowAsOfResponse.Builder answer = GetRowAsOfResponse.newBuilder().setState(state);
        if (state == RowState.ROW_STATE_PRESENT) {
            answer.setSchema(schema.toBuilder().clearColumns());
            for (dev.tailrace.v1.Column column : schema.getColumnsList()) {
                Known known = values.getOrDefault(column.getName(), new Known(column, UNAVAILABLE));
                answer.addValues(known.value()).getSchemaBuilder().addColumns(known.column());
            }
        }
        return answer;
    }

    private static GetRowAsOfResponse.Builder unknown(String why) {
        return GetRowAsOfResponse.newBuilder()
                .setState(RowState.ROW_STATE_UNKNOWN)
                .setWhyUnknown(why);
    }
}
