package dev.tailrace.sandbox.types;

import dev.tailrace.sandbox.api.SqlError;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.UUID;

/** The byte forms of values. */
public final class Binaries {
    private Binaries() {}

    /** UTF-16LE, code unit by code unit: a charset would replace lone surrogates. */
    public static byte[] ofUnicode(String text) {
        byte[] bytes = new byte[2 * text.length()];
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            bytes[2 * i] = (byte) c;
            bytes[2 * i + 1] = (byte) (c >> 8);
        }
        return bytes;
    }

    static String toUnicode(byte[] bytes) {
        char[] text = new char[(bytes.length + 1) / 2];
        for (int i = 0; i < bytes.length; i++) {
            text[i / 2] |= (char) ((bytes[i] & 0xFF) << (i % 2 * 8));
        }
        return new String(text);
    }

    static byte[] ofGuid(UUID guid) {
        long high = guid.getMostSignificantBits();
        return ByteBuffer.allocate(16)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt((int) (high >> 32))
                .putShort((short) (high >> 16))
                .putShort((short) high)
                .order(ByteOrder.BIG_ENDIAN)
                .putLong(guid.getLeastSignificantBits())
                .array();
    }

    static UUID toGuid(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        long high = (long) in.getInt() << 32 | (in.getShort() & 0xFFFFL) << 16 | (in.getShort() & 0xFFFFL);
        return new UUID(high, in.order(ByteOrder.BIG_ENDIAN).getLong());
    }

    /** Big-endian, padded with zeros or cut on the left. */
    public static byte[] ofInteger(long value, int width, int length) {
        byte[] bytes = new byte[length];
        for (int i = 0; i < Math.min(width, length); i++) {
            bytes[length - 1 - i] = (byte) (value >> (8 * i));
        }
        return bytes;
    }

    static long toInteger(byte[] bytes, int width) {
        long value = 0;
        for (int i = Math.max(0, bytes.length - width); i < bytes.length; i++) {
            value = value << 8 | (bytes[i] & 0xFF);
        }
        return width == 4 ? (int) value : width == 2 ? (short) value : value;
    }

    static String toHex(byte[] bytes, int style) {
        return (style == 1 ? "0x" : "") + HexFormat.of().withUpperCase().formatHex(bytes);
    }

    static byte[] ofHex(String text, int style) {
        String digits = style == 1 ? text.replaceFirst("^0[xX]", "") : text;
        boolean prefixed = digits.length() < text.length();
        if (prefixed != (style == 1)
                || digits.length() % 2 != 0
                || !digits.chars().allMatch(HexFormat::isHexDigit)) {
            throw new SqlError(8114, "Error converting data type varchar to varbinary.");
        }
        return HexFormat.of().parseHex(digits);
    }
}
