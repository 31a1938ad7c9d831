package dev.tailrace.contract;

import com.google.protobuf.Any;
import com.google.rpc.ErrorInfo;
import dev.tailrace.v1.ErrorReason;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.StatusProto;
import java.util.Map;

/** How an {@link ErrorReason} appears in a gRPC status. */
public final class Reasons {
    /** The {@code ErrorInfo.domain} of every reason. */
    public static final String DOMAIN = "tailrace.dev";

    /** The {@code ErrorInfo.metadata} key of the table at fault. */
    public static final String TABLE = "table";

    private Reasons() {}

    /** Returns the {@code ErrorInfo.reason}. */
    public static String name(ErrorReason reason) {
        return reason.name().replace("ERROR_REASON_", "");
    }

    /** Returns the failure as it travels: a status with an {@code ErrorInfo} that has the metadata. */
    public static StatusRuntimeException status(ErrorReason reason, String message, Map<String, String> metadata) {
        ErrorInfo info = ErrorInfo.newBuilder()
                .setDomain(DOMAIN)
                .setReason(name(reason))
                .putAllMetadata(metadata)
                .build();
        return StatusProto.toStatusRuntimeException(com.google.rpc.Status.newBuilder()
                .setCode(code(reason).value())
                .setMessage(message)
                .addDetails(Any.pack(info))
                .build());
    }

    public static Status.Code code(ErrorReason reason) {
        return switch (reason) {
            case ERROR_REASON_INVALID_REQUEST, ERROR_REASON_INVALID_POSITION, ERROR_REASON_INVALID_FILTER ->
                Status.Code.INVALID_ARGUMENT;
            case ERROR_REASON_SOURCE_NOT_FOUND, ERROR_REASON_TABLE_NOT_FOUND, ERROR_REASON_SUBSCRIPTION_NOT_FOUND ->
                Status.Code.NOT_FOUND;
            case ERROR_REASON_SUBSCRIPTION_EXISTS -> Status.Code.ALREADY_EXISTS;
            case ERROR_REASON_LEASE_LOST -> Status.Code.ABORTED;
            case ERROR_REASON_UNAUTHENTICATED -> Status.Code.UNAUTHENTICATED;
            case ERROR_REASON_PERMISSION_DENIED -> Status.Code.PERMISSION_DENIED;
            case ERROR_REASON_POSITION_EXPIRED -> Status.Code.OUT_OF_RANGE;
            case ERROR_REASON_SOURCE_BEHIND,
                    ERROR_REASON_SOURCE_UNAVAILABLE,
                    ERROR_REASON_SOURCE_LOGIN_FAILED,
                    ERROR_REASON_STATE_UNAVAILABLE,
                    ERROR_REASON_TOKEN_EXPIRED,
                    ERROR_REASON_TOO_MANY_SUBSCRIBERS,
                    ERROR_REASON_HANDOVER,
                    ERROR_REASON_ISSUER_UNAVAILABLE -> Status.Code.UNAVAILABLE;
            case ERROR_REASON_INTERNAL, ERROR_REASON_UNSPECIFIED, UNRECOGNIZED -> Status.Code.INTERNAL;
            default -> Status.Code.FAILED_PRECONDITION;
        };
    }
}
