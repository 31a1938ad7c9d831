package dev.tailrace.client;

import org.jspecify.annotations.Nullable;

/** The service or its source cannot be reached at present. A subscription retries this by itself. */
public final class UnavailableException extends TailraceException {
    private static final long serialVersionUID = 1L;

    public UnavailableException(String reason, String detail, @Nullable String table, @Nullable Throwable cause) {
        super(reason, detail, table, cause);
    }
}
