package dev.tailrace.service.selection;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_CAPTURE_INTERRUPTED;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_POSITION_EXPIRED;

import dev.tailrace.service.catalog.Table;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.position.Lsn;

/** The errors for changes that a subscriber can no longer get. */
public final class Gaps {
    private Gaps() {}

    /** For a table whose capture starts after the place that is described. */
    static TailraceException of(Table table, String place) {
        if (!table.isWhole()) {
            return TailraceException.ofTable(
                    ERROR_REASON_POSITION_EXPIRED,
                    table.name(),
                    "Cleanup has removed changes of %s after %s: it now starts at %s. Snapshot the table, or start from earliest to accept the loss. Longer CDC retention prevents this."
                            .formatted(table.name(), place, table.start()));
        }
        return TailraceException.ofTable(
                ERROR_REASON_CAPTURE_INTERRUPTED,
                table.name(),
                "%s was not captured all the time since %s: its present capture instance was enabled later. Snapshot the table, leave it out, or start from earliest."
                        .formatted(table.name(), place));
    }

    static TailraceException gone(Object table, Lsn lsn) {
        return TailraceException.ofTable(
                ERROR_REASON_CAPTURE_INTERRUPTED,
                table,
                "%s was dropped or is no longer captured, so its changes after %s may be lost. Enable and snapshot it, or go on without it from that LSN."
                        .formatted(table, lsn));
    }

    static TailraceException halfway(Table table, Lsn lsn) {
        return TailraceException.ofTable(
                ERROR_REASON_CAPTURE_INTERRUPTED,
                table.name(),
                "The position is halfway through a key update of %s, in a capture instance that is no longer read. Snapshot the table, or start at LSN %s to get that transaction again."
                        .formatted(table.name(), lsn));
    }

    public static TailraceException unnamed(Lsn lsn) {
        return new TailraceException(
                ERROR_REASON_CAPTURE_INTERRUPTED,
                "A table that was selected at %s has been dropped, renamed or is no longer captured, so its changes may be lost. To go on without it, name the remaining tables."
                        .formatted(lsn));
    }

    public static String place(Lsn lsn) {
        return lsn.equals(Lsn.ZERO) ? "the subscription's start" : lsn.toString();
    }
}
