package dev.tailrace.sandbox.tds;

import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The first exchange of a connection, which settles how much of it is encrypted. */
final class Prelogin {
    private static final int VERSION = 0;
    private static final int ENCRYPTION = 1;
    private static final int OPTION_BYTES = 5;
    private static final int END = 0xFF;

    enum Encryption {
        LOGIN_ONLY(0),
        FULL(1),
        NONE(2);

        private final byte code;

        Encryption(int code) {
            this.code = (byte) code;
        }
    }

    private Prelogin() {}

    /** Grants the encryption that the client asks for. */
    static Encryption answer(Message request, int majorVersion, OutputStream socket) {
        Encryption encryption = requested(request.body().order(ByteOrder.BIG_ENDIAN));
        // Version, encryption, instance name accepted, no thread id, MARS off.
        byte[][] options = {{(byte) majorVersion, 0, 0, 0, 0, 0}, {encryption.code}, {0}, {}, {0}};
        var out = new PacketWriter(socket, Message.REPLY, PacketWriter.DEFAULT_PACKET_BYTES, 0);
        int offset = options.length * OPTION_BYTES + 1;
        for (int option = VERSION; option < options.length; option++) {
            out.u8(option).u8(0).u8(offset).u8(0).u8(options[option].length);
            offset += options[option].length;
        }
        out.u8(END);
        for (byte[] option : options) {
            out.bytes(option);
        }
        out.endMessage();
        return encryption;
    }

    private static Encryption requested(ByteBuffer options) {
        for (int at = 0; options.get(at) != (byte) END; at += OPTION_BYTES) {
            if (options.get(at) == ENCRYPTION) {
                return switch (options.get(options.getShort(at + 1))) {
                    case 0 -> Encryption.LOGIN_ONLY;
                    case 2 -> Encryption.NONE;
                    default -> Encryption.FULL;
                };
            }
        }
        return Encryption.NONE;
    }
}
