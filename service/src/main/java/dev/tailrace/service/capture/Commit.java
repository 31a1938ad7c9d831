package dev.tailrace.service.capture;

import com.google.protobuf.ByteString;
import dev.tailrace.service.position.Coordinate;
import dev.tailrace.service.position.Cursor;
import dev.tailrace.service.position.Lsn;
import java.time.Instant;

/**
 * A row of {@code cdc.lsn_time_mapping}: a transaction, or an entry that capture wrote when idle or enabling a table.
 *
 * @param anchor a hash of the row as stored
 */
public record Commit(Lsn lsn, long anchor, ByteString id, Instant began, Instant committed) {
    /** The head of a source that has captured nothing yet. */
    public static final Commit ORIGIN = new Commit(Lsn.ZERO, 0, ByteString.EMPTY, Instant.EPOCH, Instant.EPOCH);

    public Cursor before() {
        return new Cursor(Coordinate.before(lsn), anchor);
    }

    public Cursor after() {
        return new Cursor(Coordinate.after(lsn), anchor);
    }

    public boolean anchors(Cursor cursor) {
        return lsn.equals(cursor.lsn()) && anchor == cursor.anchor();
    }
}
