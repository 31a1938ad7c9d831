package dev.tailrace.service.console;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_INVALID_REQUEST;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import dev.tailrace.service.error.TailraceException;
import io.vertx.core.json.JsonObject;

/** The contract's messages in protobuf's own JSON form. */
final class ProtoJson {
    private static final JsonFormat.Printer PRINTER = JsonFormat.printer().alwaysPrintFieldsWithNoPresence();

    private ProtoJson() {}

    static JsonObject of(Message message) {
        try {
            return new JsonObject(PRINTER.print(message));
        } catch (InvalidProtocolBufferException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    /** The parser's own words are left out of a refusal, since they quote the request and so perhaps a key. */
    static <B extends Message.Builder> B parse(String json, B request) {
        try {
            JsonFormat.parser().merge(json, request);
        } catch (InvalidProtocolBufferException malformed) {
            throw new TailraceException(
                    ERROR_REASON_INVALID_REQUEST,
                    "The body must be a " + request.getDescriptorForType().getName() + " in JSON.");
        }
        return request;
    }
}
