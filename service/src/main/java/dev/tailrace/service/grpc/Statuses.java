package dev.tailrace.service.grpc;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_INTERNAL;

import com.google.protobuf.ByteString;
import dev.tailrace.contract.Reasons;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.sql.SqlFailure;
import io.grpc.StatusRuntimeException;
import java.util.Map;
import org.jboss.logging.Logger;

/** The one place where failures become gRPC statuses. */
final class Statuses {
    private static final Logger LOG = Logger.getLogger(Statuses.class);

    /** Clients refuse more than 8 KiB of trailers, where the message stands twice, once percent-encoded. */
    private static final int MAX_MESSAGE_BYTES = 1_200;

    private Statuses() {}

    static StatusRuntimeException of(Throwable failure) {
        TailraceException known = failure instanceof TailraceException expected
                ? expected
                : new TailraceException(
                        ERROR_REASON_INTERNAL, "The service failed. Its log has the details.", null, failure);
        Throwable cause = known.getCause();
        if (cause != null && !(cause instanceof SqlFailure || cause instanceof TailraceException)) {
            LOG.error(known.getMessage(), cause);
        }
        return Reasons.status(
                known.reason(),
                shorten(String.valueOf(known.getMessage())),
                known.table()
                        .map(table -> Map.of(Reasons.TABLE, shorten(table)))
                        .orElse(Map.of()));
    }

    private static String shorten(String text) {
        ByteString bytes = ByteString.copyFromUtf8(text);
        return bytes.size() <= MAX_MESSAGE_BYTES
                ? bytes.toStringUtf8()
                : bytes.substring(0, MAX_MESSAGE_BYTES).toStringUtf8() + "...";
    }
}
