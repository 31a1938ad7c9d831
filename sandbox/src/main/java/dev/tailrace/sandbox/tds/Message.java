package dev.tailrace.sandbox.tds;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;

/** A client's message, joined from its packets and read front to back. */
final class Message {
    static final int SQL_BATCH = 0x01;
    static final int RPC = 0x03;
    static final int REPLY = 0x04;
    static final int ATTENTION = 0x06;
    static final int TRANSACTION = 0x0E;
    static final int LOGIN = 0x10;
    static final int PRELOGIN = 0x12;

    static final int HEADER_BYTES = 8;
    static final int LAST_PACKET = 0x01;
    private static final int IGNORE = 0x02;
    private static final int RESET_CONNECTION = 0x08;
    private static final int MAX_BYTES = 256 << 20;

    private final int type;
    private final int status;
    private final ByteBuffer body;

    private Message(int type, int status, byte[] body) {
        this.type = type;
        this.status = status;
        this.body = ByteBuffer.wrap(body).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Reads exactly one message, so that the stream can change to or from TLS after it. */
    static Message read(InputStream stream) throws IOException {
        var in = new DataInputStream(stream);
        var body = new ByteArrayOutputStream();
        int type;
        int status = 0;
        do {
            type = in.readUnsignedByte();
            if (type > PRELOGIN) {
                throw new ProtocolException("Not a TDS 7.4 packet: type " + type);
            }
            status |= in.readUnsignedByte();
            int length = in.readUnsignedShort() - HEADER_BYTES;
            if (length < 0 || body.size() + length > MAX_BYTES) {
                throw new ProtocolException("A request must hold between 0 and " + MAX_BYTES + " bytes");
            }
            in.skipNBytes(4);
            byte[] payload = new byte[length];
            in.readFully(payload);
            body.writeBytes(payload);
        } while ((status & LAST_PACKET) == 0);
        return new Message(type, status, body.toByteArray());
    }

    int type() {
        return type;
    }

    /** Whether the client gave the request up while sending it. */
    boolean abandoned() {
        return (status & IGNORE) != 0;
    }

    boolean resetsConnection() {
        return (status & RESET_CONNECTION) != 0;
    }

    ByteBuffer body() {
        return body;
    }

    Message expect(int expected) throws ProtocolException {
        if (type != expected) {
            throw new ProtocolException("Expected a message of type " + expected + ", not " + type);
        }
        return this;
    }

    /** Skips the transaction descriptor and the other headers that start a request. */
    void skipHeaders() {
        body.position(body.getInt(0));
    }

    int u8() {
        return Byte.toUnsignedInt(body.get());
    }

    int u16() {
        return Short.toUnsignedInt(body.getShort());
    }

    /** An unsigned little-endian number of up to eight bytes. */
    long number(int width) {
        long value = 0;
        for (int i = 0; i < width; i++) {
            value |= (long) u8() << (8 * i);
        }
        return value;
    }

    byte[] bytes(int count) {
        byte[] bytes = new byte[Objects.checkIndex(count, body.remaining() + 1)];
        body.get(bytes);
        return bytes;
    }

    String text(int characters) {
        return utf16(bytes(2 * characters));
    }

    /** Text whose length comes first, in one byte. */
    String shortText() {
        return text(u8());
    }

    /** Keeps unpaired surrogates, as SQL Server does and a charset decoder does not. */
    static String utf16(byte[] bytes) {
        return ByteBuffer.wrap(bytes)
                .order(ByteOrder.LITTLE_ENDIAN)
                .asCharBuffer()
                .toString();
    }
}
