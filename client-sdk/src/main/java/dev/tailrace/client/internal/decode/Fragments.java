package dev.tailrace.client.internal.decode;

import com.google.protobuf.ByteString;
import dev.tailrace.v1.Fragment;
import dev.tailrace.v1.Fragmented;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;

/** The pieces of the large values that the next change refers to. */
final class Fragments {
    private final Map<Integer, ByteString> pieces = new HashMap<>();
    private long resolvedBytes;

    void add(Fragment fragment) {
        if (fragment.getFirst()) {
            pieces.remove(fragment.getId());
        }
        pieces.merge(fragment.getId(), fragment.getData(), ByteString::concat);
    }

    /** Returns the whole value, as a string or a byte array. */
    Object resolve(Fragmented reference) {
        ByteString whole = pieces.getOrDefault(reference.getId(), ByteString.EMPTY);
        if (whole.size() != reference.getLength()) {
            throw new IllegalArgumentException(
                    "%d of a value's %d bytes arrived".formatted(whole.size(), reference.getLength()));
        }
        resolvedBytes += whole.size();
        return reference.getText() ? utf16(whole.toByteArray()) : whole.toByteArray();
    }

    /** The size of all values resolved so far. */
    long resolvedBytes() {
        return resolvedBytes;
    }

    void clear() {
        pieces.clear();
    }

    // A charset decoder would replace half of a surrogate pair.
    static String utf16(byte[] codeUnits) {
        return ByteBuffer.wrap(codeUnits)
                .order(ByteOrder.LITTLE_ENDIAN)
                .asCharBuffer()
                .toString();
    }
}
