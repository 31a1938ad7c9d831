package dev.tailrace.service.grpc;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_INTERNAL;

import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.rpc.ErrorInfo;
import dev.tailrace.contract.Reasons;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.sql.SqlFailure;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.StatusProto;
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
        ErrorInfo.Builder info =
                ErrorInfo.newBuilder().setDomain(Reasons.DOMAIN).setReason(Reasons.name(known.reason()));
        known.table().ifPresent(table -> info.putMetadata(Reasons.TABLE, shorten(table)));
        return StatusProto.toStatusRuntimeException(com.google.rpc.Status.newBuilder()
                .setCode(Reasons.code(known.reason()).value())
                .setMessage(shorten(String.valueOf(known.getMessage())))
                .addDetails(Any.pack(info.build()))
                .build());
    }

    private static String shorten(String text) {
        ByteString bytes = ByteString.copyFromUtf8(text);
        return bytes.size() <= MAX_MESSAGE_BYTES
                ? bytes.toStringUtf8()
                : bytes.substring(0, MAX_MESSAGE_BYTES).toStringUtf8() + "...";
    }
}
