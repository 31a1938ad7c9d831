package dev.tailrace.service.selection;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_CAPTURE_INTERRUPTED;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_POSITION_EXPIRED;

import dev.tailrace.service.catalog.Table;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.v1.ErrorReason;
import java.util.List;

/** The errors for changes that a subscriber can no longer get. */
public final class Gaps {
    private static final int MOST_NAMED = 10;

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

    static TailraceException replaced(Table table, Lsn lsn) {
        return TailraceException.ofTable(
                ERROR_REASON_CAPTURE_INTERRUPTED,
                table.name(),
                "%s is not the table that had this name before, so its changes after %s do not continue that one's. Snapshot the table, or leave it out."
                        .formatted(table.name(), lsn));
    }

    static TailraceException unproved(List<Table> tables, Lsn lsn) {
        return new TailraceException(
                ERROR_REASON_CAPTURE_INTERRUPTED,
                "Several tables that were selected at %s have been replaced or have traded names, and these may be among them: %s. Snapshot them too, or start again from a snapshot."
                        .formatted(
                                lsn,
                                some(tables.stream()
                                        .map(table -> table.name().toString())
                                        .toList())));
    }

    static String some(List<String> names) {
        return String.join(", ", names.subList(0, Math.min(MOST_NAMED, names.size())))
                + (names.size() > MOST_NAMED ? " and " + (names.size() - MOST_NAMED) + " more" : "");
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
                "A table that was selected at %s has been dropped, renamed or is no longer captured, so its changes may be lost. To go on without it, name the remaining tables. A snapshot of another table does not make up for it."
                        .formatted(lsn));
    }

    /** For a table that is missing from a server which may not have got to its enabling yet. */
    static TailraceException notYet(ErrorReason retried, Lsn horizon) {
        return new TailraceException(
                retried,
                "The source lacks a capture instance that the subscription has met, and has not captured up to %s. Either it is a secondary that lags, or the table was dropped or disabled, which will be reported once capture gets there."
                        .formatted(horizon));
    }

    public static String place(Lsn lsn) {
        return lsn.equals(Lsn.ZERO) ? "the subscription's start" : lsn.toString();
    }
}
