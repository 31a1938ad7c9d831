package dev.tailrace.service.records;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_INVALID_REQUEST;

import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.catalog.NamePattern;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.view.CanonicalValue;
import dev.tailrace.v1.KeyPart;
import dev.tailrace.v1.TableSchema;
import dev.tailrace.v1.Value;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * Identifies the rows of one table, by a hash that is the same for keys that the table holds equal.
 *
 * @param tableId the table's object id, which a rename keeps
 * @param instance the capture instance, which a rename also keeps
 * @param collations of the key's columns, empty for those that are not text
 */
public record RowKeys(String source, String table, int tableId, String instance, List<String> collations) {
    public static final int BYTES = 16;

    public static RowKeys of(String source, Instance instance) {
        return new RowKeys(
                source.toLowerCase(Locale.ROOT),
                instance.table().toString(),
                instance.tableId(),
                instance.name(),
                instance.shape().key().stream()
                        .map(index -> instance.columns().get(index).type().collation())
                        .toList());
    }

    /** Whether that is this table, under this name or another. An id alone may have been used again. */
    public boolean isOf(String otherTable, int otherId, String otherInstance) {
        return table.equals(otherTable) || (tableId == otherId && instance.equals(otherInstance));
    }

    /** The archive stores these, so they must never change. */
    public ByteString hash(List<Value> key) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < key.size(); i++) {
            String part = CanonicalValue.of(key.get(i), i < collations.size() ? collations.get(i) : "");
            text.append('\0').append(part.length()).append(':').append(part);
        }
        ByteBuffer units = ByteBuffer.allocate(2 * text.length()).order(ByteOrder.LITTLE_ENDIAN);
        units.asCharBuffer().put(text.toString());
        return ByteString.copyFrom(Hashing.sha256().hashBytes(units).asBytes(), 0, BYTES);
    }

    /** Hashes a key as someone typed it. */
    public ByteString hash(TableSchema schema, List<KeyPart> typed) {
        List<dev.tailrace.v1.Column> columns =
                schema.getKeyList().stream().map(schema::getColumns).toList();
        String names = columns.stream().map(dev.tailrace.v1.Column::getName).collect(Collectors.joining(", "));
        List<Value> key = new ArrayList<>();
        for (dev.tailrace.v1.Column column : columns) {
            List<KeyPart> parts = typed.stream()
                    .filter(part -> part.getColumn().isBlank()
                            ? columns.size() == 1
                            : NamePattern.unquote(part.getColumn()).equalsIgnoreCase(column.getName()))
                    .toList();
            if (parts.size() != 1 || typed.size() != columns.size()) {
                throw new TailraceException(
                        ERROR_REASON_INVALID_REQUEST,
                        "The key of " + table + " is " + names + ". Give one value for each.");
            }
            key.add(parse(column, parts.get(0).getValue()));
        }
        return hash(key);
    }

    private static Value parse(dev.tailrace.v1.Column column, String text) {
        try {
            return ValueText.parse(column.getType(), text);
        } catch (IllegalArgumentException | DateTimeException | ArithmeticException malformed) {
            throw new TailraceException(
                    ERROR_REASON_INVALID_REQUEST,
                    "The value for the key column %s is not a valid %s. Write numbers with a point and no separators, dates as 2027-01-02 15:04:05 and binary as 0xCAFE."
                            .formatted(column.getName(), column.getType()));
        }
    }
}
