package dev.tailrace.sandbox.tds;

import dev.tailrace.sandbox.api.Argument;
import dev.tailrace.sandbox.api.Column;
import dev.tailrace.sandbox.api.Results;
import dev.tailrace.sandbox.api.SqlError;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The tokens that answer one request. A statement's DONE token is held back until it is known whether more follows.
 * {@link #row} throws {@link CancellationException} once the client has asked to cancel.
 */
final class Response implements Results {
    private static final int RETURN_STATUS = 0x79;
    private static final int COLUMNS = 0x81;
    private static final int ERROR = 0xAA;
    private static final int INFO = 0xAB;
    private static final int RETURN_VALUE = 0xAC;
    private static final int LOGIN_ACK = 0xAD;
    private static final int ROW = 0xD1;
    private static final int ROW_WITH_NULL_BITMAP = 0xD2;
    private static final int ENVIRONMENT_CHANGE = 0xE3;
    private static final int DONE = 0xFD;
    private static final int DONE_PROCEDURE = 0xFE;
    private static final int DONE_IN_PROCEDURE = 0xFF;

    private static final int MORE = 0x01;
    private static final int FAILED = 0x02;
    private static final int COUNTED = 0x10;
    private static final int CANCELLED = 0x20;
    private static final int ANOTHER_CALL = 0x80;

    private static final String SERVER_NAME = "sandbox";
    private static final int MAX_MESSAGE_LENGTH = 4000;
    private static final long TRANSACTION_DESCRIPTOR = 1;

    private record Done(int token, int status, int command, long count) {}

    private final PacketWriter out;
    private final BooleanSupplier cancelRequested;
    private ValueWriter[] columns = {};
    private @Nullable Done held;
    private int statementEnd = DONE;
    private int packetsAtLastCheck;
    private boolean fatal;

    Response(PacketWriter out, BooleanSupplier cancelRequested) {
        this.out = out;
        this.cancelRequested = cancelRequested;
    }

    @Override
    public void columns(List<Column> described) {
        columns = described.stream()
                .map(column -> new ValueWriter(out, column.type()))
                .toArray(ValueWriter[]::new);
        token(COLUMNS).u16(columns.length);
        for (int i = 0; i < columns.length; i++) {
            columns[i].describe();
            out.shortText(cut(described.get(i).name(), 128));
        }
    }

    @Override
    public void row(@Nullable Object[] values) {
        if (out.packetsSent() != packetsAtLastCheck) {
            packetsAtLastCheck = out.packetsSent();
            if (cancelRequested.getAsBoolean()) {
                throw new CancellationException();
            }
        }
        int nulls = 0;
        for (int i = 0; i < columns.length; i++) {
            nulls += values[i] == null ? 1 : 0;
        }
        boolean bitmap = nulls > (columns.length + 7) / 8;
        out.u8(bitmap ? ROW_WITH_NULL_BITMAP : ROW);
        if (bitmap) {
            writeNullBitmap(values);
        }
        for (int i = 0; i < columns.length; i++) {
            if (!bitmap || values[i] != null) {
                columns[i].write(values[i]);
            }
        }
    }

    private void writeNullBitmap(@Nullable Object[] values) {
        for (int first = 0; first < columns.length; first += 8) {
            int bits = 0;
            for (int i = first; i < Math.min(first + 8, columns.length); i++) {
                bits |= values[i] == null ? 1 << (i - first) : 0;
            }
            out.u8(bits);
        }
    }

    @Override
    public void done(Statement statement, long count) {
        int command = switch (statement) {
            case SELECT -> 0xC1;
            case INSERT -> 0xC3;
            case DELETE -> 0xC4;
            case UPDATE -> 0xC5;
            case MERGE -> 0x117;
            case OTHER -> 0;
        };
        hold(new Done(statementEnd, count < 0 ? 0 : COUNTED, command, Math.max(count, 0)));
    }

    @Override
    public void error(SqlError error) {
        message(ERROR, error.number(), error.severity(), String.valueOf(error.getMessage()));
        hold(new Done(statementEnd, FAILED, 0, 0));
        fatal |= error.severity() >= 20;
    }

    @Override
    public void info(int number, String message) {
        message(INFO, number, 0, message);
    }

    @Override
    public void databaseChanged(String name) {
        environmentText(1, name);
    }

    @Override
    public void transaction(Transaction event) {
        switch (event) {
            case BEGAN ->
                environment(8, 10).u8(8).number(TRANSACTION_DESCRIPTOR, 8).u8(0);
            case COMMITTED -> environment(9, 10).u8(0).u8(8).number(TRANSACTION_DESCRIPTOR, 8);
            case ROLLED_BACK -> environment(10, 10).u8(0).u8(8).number(TRANSACTION_DESCRIPTOR, 8);
        }
    }

    void loggedIn(String database, int majorVersion, int packetBytes) {
        databaseChanged(database);
        environment(7, 2 + WireCollation.BYTES)
                .u8(WireCollation.BYTES)
                .number(WireCollation.DEFAULT, WireCollation.BYTES)
                .u8(0);
        environmentText(2, "us_english");
        String product = "Microsoft SQL Server";
        token(LOGIN_ACK).u16(10 + 2 * product.length()).u8(1).bytes(new byte[] {0x74, 0, 0, 4});
        out.shortText(product).u32(majorVersion);
        environmentText(4, Integer.toString(packetBytes));
    }

    void redirect(String host, int port) {
        int length = 5 + 2 * host.length();
        environment(20, length + 4).u16(length).u8(0).u16(port).text(host).u16(0);
    }

    void connectionReset() {
        environment(18, 2).u16(0);
    }

    void cancelled() {
        hold(new Done(DONE, CANCELLED, 0, 0));
    }

    void abandoned() {
        hold(new Done(DONE, FAILED, 0, 0));
    }

    void beginProcedure() {
        statementEnd = DONE_IN_PROCEDURE;
    }

    void returnStatus() {
        token(RETURN_STATUS).u32(0);
    }

    void returnValue(int ordinal, Argument argument) {
        var writer = new ValueWriter(out, argument.value().type());
        token(RETURN_VALUE).u16(ordinal).shortText(argument.name()).u8(1);
        writer.describe();
        writer.write(argument.value().value());
    }

    void endProcedure(boolean anotherFollows) {
        hold(new Done(DONE_PROCEDURE, anotherFollows ? ANOTHER_CALL : 0, 0xE0, 0));
        statementEnd = DONE;
    }

    /** Whether an error was severe enough to end the connection. */
    boolean fatal() {
        return fatal;
    }

    void send() {
        if (held == null || held.token == DONE_IN_PROCEDURE) {
            hold(new Done(DONE, 0, 0, 0));
        }
        release(0);
        out.endMessage();
    }

    private void message(int token, int number, int severity, String message) {
        String text = cut(message, MAX_MESSAGE_LENGTH);
        token(token).u16(14 + 2 * (text.length() + SERVER_NAME.length()));
        out.u32(number)
                .u8(1)
                .u8(severity)
                .text(text)
                .shortText(SERVER_NAME)
                .shortText("")
                .u32(1);
    }

    private void environmentText(int type, String value) {
        environment(type, 2 + 2 * value.length()).shortText(value).shortText("");
    }

    private PacketWriter environment(int type, int length) {
        return token(ENVIRONMENT_CHANGE).u16(1 + length).u8(type);
    }

    private PacketWriter token(int token) {
        release(MORE);
        return out.u8(token);
    }

    private void hold(Done done) {
        release(MORE);
        held = done;
    }

    private void release(int more) {
        if (held != null) {
            out.u8(held.token).u16(held.status | more).u16(held.command).number(held.count, 8);
            held = null;
        }
    }

    private static String cut(String text, int length) {
        return text.substring(0, Math.min(text.length(), length));
    }
}
