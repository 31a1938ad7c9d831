package dev.tailrace.service.capture;

import com.google.protobuf.ByteString;
import dev.tailrace.service.catalog.ColumnType;
import org.jspecify.annotations.Nullable;

/**
 * The captured columns of a row, as statements return them: {@code Boolean}, {@code Number}, {@code UUID} and {@code
 * java.time} values as such, binary as {@code byte[]}, text as UTF-16LE in a {@code byte[]}, a {@link Tagged} for a
 * {@code sql_variant}, and a {@link Deferred} for a value too large to come with its row.
 */
public interface Row {
    /** Returns null for NULL, and for a column that is not read. */
    @Nullable
    Object value(int column);

    /**
     * A value that must be fetched in slices.
     *
     * @param bytes its size as stored
     * @param sha256 of the slices together, where the row can change meanwhile; else empty
     */
    record Deferred(long bytes, ByteString sha256) {}

    /** The content of a {@code sql_variant}, as it would be in a column of that type. */
    record Tagged(ColumnType type, Object value) {}
}
