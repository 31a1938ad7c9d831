package dev.tailrace.client;

import org.jspecify.annotations.Nullable;

/** The service does not accept the caller's credentials, or does not grant what was asked for. */
public final class AccessException extends TailraceException {
    private static final long serialVersionUID = 1L;

    public AccessException(String reason, String detail, @Nullable String table, @Nullable Throwable cause) {
        super(reason, detail, table, cause);
    }
}
