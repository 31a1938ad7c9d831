package dev.tailrace.client;

import org.jspecify.annotations.Nullable;

/** The request, its position or one of its filters is wrong, or a table lacks the key that it needs. */
public final class InvalidRequestException extends TailraceException {
    private static final long serialVersionUID = 1L;

    public InvalidRequestException(String reason, String detail, @Nullable String table, @Nullable Throwable cause) {
        super(reason, detail, table, cause);
    }
}
