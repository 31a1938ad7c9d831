package dev.tailrace.service.access;

import com.google.common.base.Ascii;
import dev.tailrace.service.error.TailraceException;
import io.vertx.core.json.JsonObject;
import org.jboss.logging.Logger;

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
            LOG.info(entry("called").encode());
        }
    }

    public void failed(Throwable failure) {
        if (failure instanceof TailraceException known) {
            switch (known.reason()) {
                case ERROR_REASON_UNAUTHENTICATED, ERROR_REASON_PERMISSION_DENIED ->
                    LOG.warn(entry("denied").put("why", known.getMessage()).encode());
                // What is not granted looks as if it did not exist. The message may quote a predicate's values.
                case ERROR_REASON_TABLE_NOT_FOUND, ERROR_REASON_INVALID_FILTER ->
                    LOG.warn(entry("refused")
                            .put("why", known.reason().name().replace("ERROR_REASON_", ""))
                            .encode());
                default -> {}
            }
        }
    }

    private JsonObject entry(String event) {
        return new JsonObject()
                .put("event", event)
                .put("caller", caller)
                .put("peer", peer)
                .put("action", action)
                .put("detail", detail);
    }
}
