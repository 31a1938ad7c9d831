package dev.tailrace.service.history;

import dev.tailrace.service.encoding.Messages;
import dev.tailrace.service.records.Entry;
import dev.tailrace.v1.Absent;
import dev.tailrace.v1.Change;
import dev.tailrace.v1.GetRowAsOfResponse;
import dev.tailrace.v1.Operation;
import dev.tailrace.v1.RowState;
import dev.tailrace.v1.TableSchema;
import dev.tailrace.v1.Value;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Works out a row at a time from its changes: those up to the time give its values, and the before images of later ones
 * fill in the rest.
 */
final class AsOf {
    private static final Value UNAVAILABLE = Messages.absent(Absent.ABSENT_UNAVAILABLE);

    private final Instant time;
    private final Map<String, Value> values = new HashMap<>();
    private TableSchema schema = TableSchema.getDefaultInstance();
    private RowState state = RowState.ROW_STATE_UNKNOWN;
    private boolean settled;

    AsOf(Instant time) {
        this.time = time;
    }

    /** The entries must be in order, and of one unbroken run of spans. */
    void add(Entry entry) {
        Change change = entry.change();
        if (!entry.committed().isAfter(time)) {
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
            settled = change.getOperation() != Operation.OPERATION_UPDATE
                    || !entry.schema().equals(schema);
        }
    }

    private void learn(TableSchema of, List<Value> image, boolean replace) {
        for (int i = 0; i < image.size(); i++) {
            String name = of.getColumns(i).getName();
            if (image.get(i).getAbsent() != Absent.ABSENT_OMITTED && (replace || !values.containsKey(name))) {
                values.put(name, image.get(i));
            }
        }
    }

    GetRowAsOfResponse.Builder answer() {
        if (state == RowState.ROW_STATE_UNKNOWN) {
            return unknown("The row has no change in the history that is known around that time.");
        }
        GetRowAsOfResponse.Builder answer = GetRowAsOfResponse.newBuilder().setState(state);
        if (state == RowState.ROW_STATE_PRESENT) {
            answer.setSchema(schema);
            schema.getColumnsList()
                    .forEach(column -> answer.addValues(values.getOrDefault(column.getName(), UNAVAILABLE)));
        }
        return answer;
    }

    static GetRowAsOfResponse.Builder unknown(String why) {
        return GetRowAsOfResponse.newBuilder()
                .setState(RowState.ROW_STATE_UNKNOWN)
                .setWhyUnknown(why);
    }
}
