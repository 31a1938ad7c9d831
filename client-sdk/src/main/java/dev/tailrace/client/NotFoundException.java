package dev.tailrace.client;

import org.jspecify.annotations.Nullable;

/** No source, captured table or named subscription has that name. */
public final class NotFoundException extends TailraceException {
    private static final long serialVersionUID = 1L;

    public NotFoundException(String reason, String detail, @Nullable String table, @Nullable Throwable cause) {
        super(reason, detail, table, cause);
    }
}
