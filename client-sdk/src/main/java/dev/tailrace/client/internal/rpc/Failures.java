package dev.tailrace.client.internal.rpc;

import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.rpc.ErrorInfo;
import dev.tailrace.client.AccessException;
import dev.tailrace.client.ConflictException;
import dev.tailrace.client.HistoryLostException;
import dev.tailrace.client.InvalidRequestException;
import dev.tailrace.client.NotFoundException;
import dev.tailrace.client.SourceException;
import dev.tailrace.client.TailraceException;
import dev.tailrace.client.UnavailableException;
import dev.tailrace.contract.Reasons;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.StatusProto;
import java.util.Objects;
import java.util.Optional;

/** Decides what a failed call means. Only an {@link UnavailableException} is retried. */
public final class Failures {
    private Failures() {}

    /** Maps a status. A token that was good when the stream began has expired, and a fresh one is worth a try. */
    public static TailraceException of(StatusRuntimeException failure, String endpoint, boolean streamBegan) {
        Status status = failure.getStatus();
        Optional<ErrorInfo> info = errorInfo(failure);
        if (info.isEmpty() && isTransport(status)) {
            return new UnavailableException(
                    "UNAVAILABLE",
                    "%s %s: %s. Check the address, the TLS settings and that the service is running."
                            .formatted(
                                    streamBegan ? "Lost the connection to" : "Cannot reach",
                                    endpoint,
                                    describe(status)),
                    null,
                    failure);
        }
        String reason = info.map(ErrorInfo::getReason).orElse(status.getCode().name());
        String table =
                info.map(known -> known.getMetadataMap().get(Reasons.TABLE)).orElse(null);
        String detail = info.isPresent() ? describe(status) : endpoint + " refused the call: " + describe(status);
        if (reason.equals("POSITION_EXPIRED")
                || reason.equals("CAPTURE_INTERRUPTED")
                || reason.equals("HISTORY_DIVERGED")) {
            return new HistoryLostException(reason, detail, table, failure);
        }
        if (status.getCode() == Status.Code.UNAVAILABLE
                || (streamBegan && status.getCode() == Status.Code.UNAUTHENTICATED)) {
            return new UnavailableException(reason, detail, table, failure);
        }
        return switch (status.getCode()) {
            case INVALID_ARGUMENT -> new InvalidRequestException(reason, detail, table, failure);
            case NOT_FOUND -> new NotFoundException(reason, detail, table, failure);
            case ALREADY_EXISTS, ABORTED -> new ConflictException(reason, detail, table, failure);
            case FAILED_PRECONDITION -> new SourceException(reason, detail, table, failure);
            case UNAUTHENTICATED, PERMISSION_DENIED -> new AccessException(reason, detail, table, failure);
            default -> new TailraceException(reason, detail, table, failure);
        };
    }

    /** Whether the service ended the call as a matter of course, so that nobody need wait or be told. */
    public static boolean isPlanned(UnavailableException failure) {
        return failure.reason().equals("HANDOVER") || failure.reason().equals("TOKEN_EXPIRED");
    }

    /** A reset, a GOAWAY or a proxy surfaces under many codes. The service's own errors all have an ErrorInfo. */
    private static boolean isTransport(Status status) {
        return switch (status.getCode()) {
            case UNAVAILABLE, INTERNAL, UNKNOWN, CANCELLED, DEADLINE_EXCEEDED, ABORTED -> true;
            // A message that is too large would be too large again.
            case RESOURCE_EXHAUSTED -> !describe(status).contains("exceeds maximum size");
            default -> false;
        };
    }

    /** The deepest cause says the most: "Connection refused" where the status says "io exception". */
    private static String describe(Status status) {
        String description = Objects.requireNonNullElse(
                status.getDescription(), status.getCode().name());
        for (Throwable cause = status.getCause(); cause != null; cause = cause.getCause()) {
            description = Objects.requireNonNullElse(cause.getMessage(), description);
        }
        return description;
    }

    private static Optional<ErrorInfo> errorInfo(StatusRuntimeException failure) {
        try {
            // By the type's name alone, which is the same whether or not the SDK is shaded.
            for (Any detail : StatusProto.fromStatusAndTrailers(failure.getStatus(), failure.getTrailers())
                    .getDetailsList()) {
                ErrorInfo info = detail.getTypeUrl().endsWith("/google.rpc.ErrorInfo")
                        ? ErrorInfo.parseFrom(detail.getValue())
                        : null;
                if (info != null && info.getDomain().equals(Reasons.DOMAIN)) {
                    return Optional.of(info);
                }
            }
            return Optional.empty();
        } catch (InvalidProtocolBufferException | IllegalArgumentException mangled) {
            return Optional.empty();
        }
    }
}
