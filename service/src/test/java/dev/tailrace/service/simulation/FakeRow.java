package dev.tailrace.service.simulation;

import static java.nio.charset.StandardCharsets.UTF_16LE;

import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import dev.tailrace.service.capture.ChangeRow;
import dev.tailrace.service.capture.Row;
import dev.tailrace.service.capture.TableRow;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.position.Coordinate;
import dev.tailrace.service.position.Key;
import dev.tailrace.testing.Write;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Rows in the form in which statements return them. */
final class FakeRow {
    private FakeRow() {}

    record InLog(Instance instance, Coordinate at, CapturedRows.Stored stored, int inline) implements ChangeRow {
        @Override
        public byte[] mask() {
            return stored.mask().toByteArray();
        }

        @Override
        public @Nullable Object value(int column) {
            return read(stored.values().get(instance.columns().get(column).name()), inline, false);
        }
    }

    record InTable(Instance instance, Map<String, Object> values, int inline) implements TableRow {
        @Override
        public Key key() {
            return new Key(List.of(ByteString.copyFromUtf8(values.get(Write.KEY).toString())));
        }

        @Override
        public @Nullable Object value(int column) {
            return read(values.get(instance.columns().get(column).name()), inline, true);
        }
    }

    static long id(Key key) {
        return key.equals(Key.START)
                ? Long.MIN_VALUE
                : Long.parseLong(key.parts().get(0).toStringUtf8());
    }

    private static @Nullable Object read(@Nullable Object value, int inline, boolean hashed) {
        if (!(value instanceof String text)) {
            return value == Write.Absent.NULL ? null : value;
        }
        byte[] bytes = text.getBytes(UTF_16LE);
        return text.length() <= inline
                ? bytes
                : new Row.Deferred(
                        bytes.length,
                        hashed
                                ? ByteString.copyFrom(
                                        Hashing.sha256().hashBytes(bytes).asBytes())
                                : ByteString.EMPTY);
    }
}
