package dev.tailrace.service.position;

/**
 * A coordinate in one particular history. LSNs are reused after a restore, so the anchor, a hash of the LSN's row in
 * {@code cdc.lsn_time_mapping}, tells histories apart.
 *
 * @param tableId of the change at the coordinate, or 0
 * @param instanceId the capture instance that the change was read from, or 0
 */
public record Cursor(Coordinate at, long anchor, int tableId, int instanceId) {
    /** Ahead of everything, for a source that has captured nothing yet. It needs no anchor. */
    public static final Cursor ORIGIN = new Cursor(Coordinate.after(Lsn.ZERO), 0);

    /** At the edge of a transaction. */
    public Cursor(Coordinate at, long anchor) {
        this(at, anchor, 0, 0);
    }

    public boolean isAfter(Cursor other) {
        return at.isAfter(other.at);
    }

    public Lsn lsn() {
        return at.lsn();
    }

    public boolean isOrigin() {
        return lsn().equals(Lsn.ZERO);
    }
}
