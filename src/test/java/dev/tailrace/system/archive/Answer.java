package dev.tailrace.system.archive;

import dev.tailrace.client.Change;
import dev.tailrace.client.Coverage;
import dev.tailrace.client.History;
import dev.tailrace.client.HistoryRequest;
import dev.tailrace.client.PastChange;
import dev.tailrace.client.RowAsOf;
import dev.tailrace.system.harness.Changes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A whole answer to a question about the past. */
record Answer(List<PastChange> past, Coverage coverage) {
    static Answer of(History history, HistoryRequest request) {
        List<PastChange> past = new ArrayList<>();
        return new Answer(past, history.read(request, past::add));
    }

    static Answer ofTable(History history, String table) {
        return of(history, HistoryRequest.of(table));
    }

    static Answer ofRow(History history, String table, Object key) {
        return of(history, HistoryRequest.of(table).withKey(key(key)));
    }

    static Map<String, String> key(Object value) {
        return Map.of("", value.toString());
    }

    /** The row's values, or else "absent" or "unknown". */
    static String asOf(History history, String table, Object key, Instant time) {
        RowAsOf answer = history.rowAsOf(table, key(key), time);
        if (answer instanceof RowAsOf.Present present) {
            return Changes.values(present.row()).toString();
        }
        return answer instanceof RowAsOf.Absent ? "absent" : "unknown";
    }

    List<Change> changes() {
        return past.stream().map(PastChange::change).toList();
    }

    List<String> shown() {
        return Changes.show(changes());
    }

    List<String> gaps() {
        return coverage.spans().stream()
                .flatMap(span -> span.gapBefore().stream())
                .toList();
    }

    Instant time(int change) {
        return past.get(change).change().transaction().commitTime();
    }

    /** A batch that commits at a time of its own. */
    static String later(String sql) {
        return "WAITFOR DELAY '00:00:00.010'; " + sql;
    }
}
