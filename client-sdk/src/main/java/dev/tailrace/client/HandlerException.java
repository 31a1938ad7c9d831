package dev.tailrace.client;

import org.jspecify.annotations.Nullable;

/** A handler, listener or checkpoint store threw the cause. The position is still before the failed work. */
public final class HandlerException extends TailraceException {
    private static final long serialVersionUID = 1L;

    public HandlerException(String reason, String detail, @Nullable String table, @Nullable Throwable cause) {
        super(reason, detail, table, cause);
    }
}
