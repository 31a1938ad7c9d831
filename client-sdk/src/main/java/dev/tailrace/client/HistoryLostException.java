package dev.tailrace.client;

import org.jspecify.annotations.Nullable;

/** The changes after the start cannot all be had: they were cleaned up, capture was interrupted, or the database was restored. Take a snapshot. */
public final class HistoryLostException extends TailraceException {
    private static final long serialVersionUID = 1L;

    public HistoryLostException(String reason, String detail, @Nullable String table, @Nullable Throwable cause) {
        super(reason, detail, table, cause);
    }
}
