package dev.tailrace.service.view;

import com.google.common.hash.Hashing;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import dev.tailrace.service.encoding.EncodedChange;
import dev.tailrace.v1.Change;
import dev.tailrace.v1.Value;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The hash that puts a key into a partition. Keys that SQL Server's usual collations hold equal hash alike, and so does a
 * number whatever its type. Stored positions depend on it, so it must never change.
 */
final class KeyHash {
    private KeyHash() {}

    /** Decodes only the key's values. */
    static int partition(EncodedChange change, int count) {
        List<Integer> key = change.instance().shape().key();
        Value[] values = new Value[key.size()];
        int width = change.instance().columns().size();
        try {
            CodedInputStream in = change.bytes().newCodedInput();
            // Both images have the same key, so the first one does.
            for (int column = 0, found = 0; found < values.length && column < width; ) {
                int tag = in.readTag();
                int field = WireFormat.getTagFieldNumber(tag);
                boolean isValue = field == Change.BEFORE_FIELD_NUMBER || field == Change.AFTER_FIELD_NUMBER;
                int place = isValue ? key.indexOf(column++) : -1;
                if (place >= 0) {
                    values[place] = Value.parseFrom(in.readByteArray());
                    found++;
                } else {
                    in.skipField(tag);
                }
            }
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return partition(Arrays.asList(values), count);
    }

    static int partition(List<Value> key, int count) {
        String canonical = key.stream().map(CanonicalValue::coarse).collect(Collectors.joining("\0"));
        return Integer.remainderUnsigned(
                Hashing.murmur3_32_fixed()
                        .hashString(canonical, StandardCharsets.UTF_8)
                        .asInt(),
                count);
    }
}
