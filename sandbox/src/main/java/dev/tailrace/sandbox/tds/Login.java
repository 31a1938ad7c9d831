package dev.tailrace.sandbox.tds;

import dev.tailrace.sandbox.api.Server;
import dev.tailrace.sandbox.api.Session;
import java.nio.ByteBuffer;

/** What the sandbox uses of a LOGIN7 message. */
record Login(int requestedPacketBytes, String user, String password, String application, String database) {
    private static final int PACKET_SIZE_AT = 8;
    private static final int USER_AT = 40;
    private static final int PASSWORD_AT = 44;
    private static final int APPLICATION_AT = 48;
    private static final int DATABASE_AT = 68;

    static Login parse(Message message) {
        ByteBuffer body = message.body();
        return new Login(
                body.getInt(PACKET_SIZE_AT),
                Message.utf16(field(body, USER_AT)),
                Message.utf16(unscramble(field(body, PASSWORD_AT))),
                Message.utf16(field(body, APPLICATION_AT)),
                Message.utf16(field(body, DATABASE_AT)));
    }

    Session open(Server server, Runnable disconnect) {
        return server.login(user, password, database, application, disconnect);
    }

    /** SQL Server keeps an encrypted packet within one TLS record. */
    int packetBytes(boolean encrypted) {
        return requestedPacketBytes == 0
                ? PacketWriter.DEFAULT_PACKET_BYTES
                : Math.clamp(requestedPacketBytes, 512, encrypted ? 16_383 : 32_767);
    }

    @Override
    public String toString() {
        return user;
    }

    private static byte[] field(ByteBuffer body, int at) {
        byte[] bytes = new byte[2 * Short.toUnsignedInt(body.getShort(at + 2))];
        if (bytes.length > 0) {
            body.get(Short.toUnsignedInt(body.getShort(at)), bytes);
        }
        return bytes;
    }

    private static byte[] unscramble(byte[] password) {
        for (int i = 0; i < password.length; i++) {
            int swapped = (password[i] ^ 0xA5) & 0xFF;
            password[i] = (byte) (swapped << 4 | swapped >> 4);
        }
        return password;
    }
}
