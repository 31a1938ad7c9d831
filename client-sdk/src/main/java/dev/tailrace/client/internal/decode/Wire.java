package dev.tailrace.client.internal.decode;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import com.google.protobuf.WireFormat;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * A cursor over one protobuf message. Changes are read with it instead of the generated classes, which would make an
 * object or two for every value, whether or not anyone looks at it.
 */
final class Wire {
    private final byte[] data;
    private final int end;
    private int at;

    Wire(byte[] data, int from, int end) {
        Objects.checkFromToIndex(from, end, data.length);
        this.data = data;
        this.at = from;
        this.end = end;
    }

    Wire(byte[] data, int from) {
        this(data, from, data.length);
    }

    static int field(int tag) {
        return WireFormat.getTagFieldNumber(tag);
    }

    boolean hasMore() {
        return at < end;
    }

    int offset() {
        return at;
    }

    int tag() {
        return (int) varint();
    }

    long varint() {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            byte next = data[advance(1)];
            value |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return value;
            }
        }
        throw new IllegalArgumentException("a varint is too long");
    }

    long signed() {
        long zigzag = varint();
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }

    long fixed(int bytes) {
        int from = advance(bytes);
        long value = 0;
        for (int i = 0; i < bytes; i++) {
            value |= (data[from + i] & 0xFFL) << (Byte.SIZE * i);
        }
        return value;
    }

    Wire message() {
        int from = delimited();
        return new Wire(data, from, at);
    }

    byte[] bytes() {
        int from = delimited();
        return Arrays.copyOfRange(data, from, at);
    }

    String string() {
        int from = delimited();
        return new String(data, from, at - from, StandardCharsets.UTF_8);
    }

    void skip(int tag) {
        switch (WireFormat.getTagWireType(tag)) {
            case WireFormat.WIRETYPE_VARINT -> varint();
            case WireFormat.WIRETYPE_LENGTH_DELIMITED -> delimited();
            case WireFormat.WIRETYPE_FIXED32 -> advance(Integer.BYTES);
            case WireFormat.WIRETYPE_FIXED64 -> advance(Long.BYTES);
            default -> throw new IllegalArgumentException("tag " + tag + " has an unknown wire type");
        }
    }

    /** Passes each of one repeated message field to the list, and merges every other field into the builder. */
    void split(int repeatedField, List<Wire> repeated, MessageLite.Builder rest) throws InvalidProtocolBufferException {
        while (hasMore()) {
            int from = at;
            int tag = tag();
            if (field(tag) == repeatedField) {
                repeated.add(message());
            } else {
                skip(tag);
                rest.mergeFrom(data, from, at - from);
            }
        }
    }

    /** Returns a cursor of its own over what is left. */
    Wire fork() {
        return new Wire(data, at, end);
    }

    private int delimited() {
        return advance(Math.toIntExact(varint()));
    }

    private int advance(int bytes) {
        if (bytes < 0 || bytes > end - at) {
            throw new IllegalArgumentException("a message is cut short");
        }
        at += bytes;
        return at - bytes;
    }
}
