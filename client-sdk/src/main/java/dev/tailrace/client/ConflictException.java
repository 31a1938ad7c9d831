package dev.tailrace.client;

import org.jspecify.annotations.Nullable;

/** Another subscription has the name, or another worker has the partition. */
public final class ConflictException extends TailraceException {
    private static final long serialVersionUID = 1L;

    public ConflictException(String reason, String detail, @Nullable String table, @Nullable Throwable cause) {
        super(reason, detail, table, cause);
    }
}
