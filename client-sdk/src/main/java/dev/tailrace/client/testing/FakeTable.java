package dev.tailrace.client.testing;

import dev.tailrace.client.Operation;
import dev.tailrace.client.internal.fake.FakeLog;
import dev.tailrace.client.internal.fake.RecordEncoder;
import java.util.List;

/** Writes the changes of one table of a {@link FakeTailrace}. It keeps no rows, so it checks no keys. */
public final class FakeTable<R extends Record> {
    private final FakeLog log;
    private final RecordEncoder encoder;

    FakeTable(FakeLog log, RecordEncoder encoder) {
        this.log = log;
        this.encoder = encoder;
    }

    public void insert(R row) {
        log.change(encoder, Operation.INSERT, null, row);
    }

    public void update(R before, R after) {
        log.change(encoder, Operation.UPDATE, before, after);
    }

    public void delete(R row) {
        log.change(encoder, Operation.DELETE, row, null);
    }

    /** Sends a whole snapshot: the table is cleared, the rows are read, and the copy is consistent. */
    public void snapshot(List<R> rows) {
        log.snapshot(encoder, rows);
    }
}
