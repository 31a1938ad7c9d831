package dev.tailrace.sandbox.tds;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLException;

/**
 * TLS as TDS 7.4 uses it: the handshake travels inside PRELOGIN packets, and after it packets travel inside TLS.
 * Nothing is read ahead, because a client may return to clear text after its login.
 */
final class Tls {
    private static final int RECORD_HEADER_BYTES = 5;
    private static final int MAX_RECORD_BYTES = RECORD_HEADER_BYTES + 0xFFFF;

    private final SSLEngine engine;
    private final DataInputStream socketIn;
    private final OutputStream socketOut;
    private final ByteBuffer record = ByteBuffer.allocate(MAX_RECORD_BYTES);
    private final ByteBuffer received = ByteBuffer.allocate(MAX_RECORD_BYTES).limit(0);

    Tls(SSLContext context, InputStream socketIn, OutputStream socketOut) {
        this.socketIn = new DataInputStream(socketIn);
        this.socketOut = socketOut;
        engine = context.createSSLEngine();
        engine.setUseClientMode(false);
        engine.setEnabledProtocols(new String[] {"TLSv1.2"});
    }

    void handshake() throws IOException {
        engine.beginHandshake();
        ByteBuffer flight = ByteBuffer.allocate(0);
        while (engine.getHandshakeStatus() != HandshakeStatus.NOT_HANDSHAKING) {
            switch (engine.getHandshakeStatus()) {
                case NEED_TASK -> engine.getDelegatedTask().run();
                case NEED_WRAP -> sendFlight();
                default -> {
                    if (!flight.hasRemaining()) {
                        flight = Message.read(socketIn).expect(Message.PRELOGIN).body();
                    }
                    unwrap(flight);
                }
            }
        }
    }

    private void sendFlight() throws IOException {
        var flight = new ByteArrayOutputStream();
        while (engine.getHandshakeStatus() == HandshakeStatus.NEED_WRAP) {
            wrap(ByteBuffer.allocate(0), flight);
        }
        new PacketWriter(socketOut, Message.PRELOGIN, PacketWriter.DEFAULT_PACKET_BYTES, 0)
                .bytes(flight.toByteArray())
                .endMessage();
    }

    InputStream input() {
        return new InputStream() {
            @Override
            public int read() throws IOException {
                return Byte.toUnsignedInt(fill().get());
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                if (length == 0) {
                    return 0;
                }
                int count = Math.min(length, fill().remaining());
                received.get(into, offset, count);
                return count;
            }
        };
    }

    OutputStream output() {
        return new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                write(new byte[] {(byte) value});
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                for (ByteBuffer rest = ByteBuffer.wrap(bytes, offset, length); rest.hasRemaining(); ) {
                    wrap(rest, socketOut);
                }
            }
        };
    }

    private ByteBuffer fill() throws IOException {
        while (!received.hasRemaining()) {
            socketIn.readFully(record.clear().array(), 0, RECORD_HEADER_BYTES);
            int length = Short.toUnsignedInt(record.getShort(3));
            socketIn.readFully(record.array(), RECORD_HEADER_BYTES, length);
            unwrap(record.limit(RECORD_HEADER_BYTES + length));
        }
        return received;
    }

    private void unwrap(ByteBuffer source) throws IOException {
        check(engine.unwrap(source, received.clear()));
        received.flip();
    }

    private void wrap(ByteBuffer source, OutputStream target) throws IOException {
        check(engine.wrap(source, record.clear()));
        target.write(record.array(), 0, record.position());
    }

    private static void check(SSLEngineResult result) throws IOException {
        switch (result.getStatus()) {
            case OK -> {}
            case CLOSED -> throw new EOFException();
            default -> throw new SSLException("Incomplete TLS record: " + result);
        }
    }
}
