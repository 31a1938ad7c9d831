package dev.tailrace.client;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Why a call or a subscription failed. A subclass says what kind of remedy it needs. */
public class TailraceException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String reason;
    private final String detail;
    private final @Nullable String table;

    public TailraceException(String reason, String detail, @Nullable String table, @Nullable Throwable cause) {
        super(reason + ": " + detail, cause);
        this.reason = reason;
        this.detail = detail;
        this.table = table;
    }

    /** Returns a name such as {@code POSITION_EXPIRED}. */
    public String reason() {
        return reason;
    }

    /** Returns the cause and the remedy, in the service's words if it gave any. */
    public String detail() {
        return detail;
    }

    /** Returns the table at fault, where there is one. */
    public Optional<String> table() {
        return Optional.ofNullable(table);
    }
}
