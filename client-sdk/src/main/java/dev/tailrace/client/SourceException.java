package dev.tailrace.client;

import org.jspecify.annotations.Nullable;

/** The database, or the service's settings for it, must be put right. */
public final class SourceException extends TailraceException {
    private static final long serialVersionUID = 1L;

    public SourceException(String reason, String detail, @Nullable String table, @Nullable Throwable cause) {
        super(reason, detail, table, cause);
    }
}
