package dev.tailrace.sandbox.tds;

import dev.tailrace.sandbox.api.SqlError;
import java.util.List;

/** Transaction manager requests, which some drivers send in place of {@code BEGIN TRANSACTION} and its kin. */
final class TransactionRequest {
    private static final List<String> ISOLATION_LEVELS =
            List.of("READ UNCOMMITTED", "READ COMMITTED", "REPEATABLE READ", "SERIALIZABLE", "SNAPSHOT");

    private TransactionRequest() {}

    static String toSql(Message request) {
        request.skipHeaders();
        return switch (request.u16()) {
            case 5 -> begin(request);
            case 7 -> end("COMMIT", request);
            case 8 -> end("ROLLBACK", request);
            case 9 -> statement("SAVE", request);
            default -> throw new SqlError(8501, "The sandbox does not support distributed transactions.");
        };
    }

    private static String begin(Message request) {
        int level = request.u8();
        String set = level == 0 ? "" : "SET TRANSACTION ISOLATION LEVEL " + ISOLATION_LEVELS.get(level - 1) + ";";
        return set + statement("BEGIN", request);
    }

    private static String end(String verb, Message request) {
        String end = statement(verb, request);
        boolean beginsAnother = (request.u8() & 1) != 0;
        return beginsAnother ? end + begin(request) : end;
    }

    private static String statement(String verb, Message request) {
        String name = Message.utf16(request.bytes(request.u8()));
        return verb + " TRANSACTION" + (name.isEmpty() ? "" : " [" + name.replace("]", "]]") + "]") + ";";
    }
}
