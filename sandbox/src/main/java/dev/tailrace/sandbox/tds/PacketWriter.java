package dev.tailrace.sandbox.tds;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;

/** Writes messages, sending each packet as it fills. A broken socket is an {@link UncheckedIOException}. */
final class PacketWriter {
    static final int DEFAULT_PACKET_BYTES = 4096;

    private final OutputStream out;
    private final byte[] packet;
    private int position = Message.HEADER_BYTES;
    private int sent;

    PacketWriter(OutputStream out, int type, int packetBytes, int sessionId) {
        this.out = out;
        packet = new byte[packetBytes];
        packet[0] = (byte) type;
        packet[4] = (byte) (sessionId >> 8);
        packet[5] = (byte) sessionId;
    }

    PacketWriter u8(int value) {
        if (position == packet.length) {
            send(0);
        }
        packet[position++] = (byte) value;
        return this;
    }

    PacketWriter u16(int value) {
        return u8(value).u8(value >> 8);
    }

    PacketWriter u32(long value) {
        return number(value, 4);
    }

    /** The low bytes of a number, least significant first. */
    PacketWriter number(long value, int width) {
        for (int i = 0; i < width; i++) {
            u8((int) (value >> (8 * i)));
        }
        return this;
    }

    PacketWriter bytes(byte[] bytes) {
        for (int from = 0; from < bytes.length; ) {
            if (position == packet.length) {
                send(0);
            }
            int count = Math.min(bytes.length - from, packet.length - position);
            System.arraycopy(bytes, from, packet, position, count);
            position += count;
            from += count;
        }
        return this;
    }

    PacketWriter utf16(String text) {
        for (int i = 0; i < text.length(); i++) {
            u16(text.charAt(i));
        }
        return this;
    }

    PacketWriter ascii(String text) {
        for (int i = 0; i < text.length(); i++) {
            u8(text.charAt(i));
        }
        return this;
    }

    /** Text after its length in one byte. */
    PacketWriter shortText(String text) {
        return u8(text.length()).utf16(text);
    }

    /** Text after its length in two bytes. */
    PacketWriter text(String text) {
        return u16(text.length()).utf16(text);
    }

    /** How many packets of the current message have gone out. */
    int packetsSent() {
        return sent;
    }

    void endMessage() {
        send(Message.LAST_PACKET);
        sent = 0;
    }

    private void send(int status) {
        packet[1] = (byte) status;
        packet[2] = (byte) (position >> 8);
        packet[3] = (byte) position;
        packet[6] = (byte) ++sent;
        try {
            out.write(packet, 0, position);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        position = Message.HEADER_BYTES;
    }
}
