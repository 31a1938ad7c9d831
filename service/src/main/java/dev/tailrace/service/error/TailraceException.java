package dev.tailrace.service.error;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_CAPTURE_INTERRUPTED;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_HISTORY_DIVERGED;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_POSITION_EXPIRED;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_SOURCE_LOGIN_FAILED;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_SOURCE_UNAVAILABLE;

import dev.tailrace.v1.ErrorReason;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A failure that a caller is told about. The message names the cause and the way out, and holds no row values. */
public final class TailraceException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ErrorReason reason;
    private final @Nullable String table;

    public TailraceException(ErrorReason reason, String message) {
        this(reason, message, null, null);
    }

    public TailraceException(ErrorReason reason, String message, @Nullable String table, @Nullable Throwable cause) {
        super(message, cause);
        this.reason = reason;
        this.table = table;
    }

    public static TailraceException ofTable(ErrorReason reason, Object table, String message) {
        return new TailraceException(reason, message, table.toString(), null);
    }

    public ErrorReason reason() {
        return reason;
    }

    public Optional<String> table() {
        return Optional.ofNullable(table);
    }

    /** Whether the failure says that changes are lost to the subscriber. */
    public static boolean isGap(Throwable failure) {
        return failure instanceof TailraceException known
                && (known.reason == ERROR_REASON_POSITION_EXPIRED
                        || known.reason == ERROR_REASON_CAPTURE_INTERRUPTED
                        || known.reason == ERROR_REASON_HISTORY_DIVERGED);
    }

    /** Whether the failure is trouble with the database, which the service rides out. */
    public static boolean isOutage(Throwable failure) {
        return failure instanceof TailraceException known
                && (known.reason == ERROR_REASON_SOURCE_UNAVAILABLE
                        || known.reason == ERROR_REASON_SOURCE_LOGIN_FAILED);
    }
}
