package dev.tailrace.service.access;

import com.google.common.base.Ascii;
import com.google.gson.JsonObject;
import dev.tailrace.service.error.TailraceException;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Records who asked for what, and each denial, as one JSON object a line under the category {@code tailrace.access}.
 * It holds names, never credentials or row values.
 */
public final class AccessLog {
    private static final Logger LOG = Logger.getLogger("tailrace.access");
    private static final int MAX_DETAIL = 4_096;

    private final String action;
    private final String peer;
    private final String detail;
    private volatile String caller = "";

    public AccessLog(String action, String peer, String detail) {
        this.action = action;
        this.peer = peer;
        this.detail = Ascii.truncate(detail, MAX_DETAIL, "...");
    }

    /** Routine calls, such as acknowledgements, are recorded only when they are denied. */
    public void identified(Caller who, boolean routine) {
        caller = who.toString();
        if (!routine) {
            LOG.info(entry("called", null));
        }
    }

    public void failed(Throwable failure) {
        if (failure instanceof TailraceException known) {
            switch (known.reason()) {
                case ERROR_REASON_UNAUTHENTICATED, ERROR_REASON_PERMISSION_DENIED ->
                    LOG.warn(entry("denied", known.getMessage()));
                // What is not granted looks as if it did not exist. The message may quote a predicate's values.
                case ERROR_REASON_TABLE_NOT_FOUND, ERROR_REASON_INVALID_FILTER ->
                    LOG.warn(entry("refused", known.reason().name().replace("ERROR_REASON_", "")));
                default -> {}
            }
        }
    }

    /** Vert.x's JSON would load Jackson's mapper, and delay the first call of a process. */
    private String entry(String event, @Nullable String why) {
        JsonObject entry = new JsonObject();
        entry.addProperty("event", event);
        entry.addProperty("caller", caller);
        entry.addProperty("peer", peer);
        entry.addProperty("action", action);
        entry.addProperty("detail", detail);
        if (why != null) {
            entry.addProperty("why", why);
        }
        return entry.toString();
    }
}
