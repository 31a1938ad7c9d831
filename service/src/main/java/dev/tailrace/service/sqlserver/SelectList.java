package dev.tailrace.service.sqlserver;

import com.google.protobuf.ByteString;
import dev.tailrace.service.capture.Row;
import dev.tailrace.service.catalog.Column;
import dev.tailrace.service.catalog.ColumnType;
import dev.tailrace.service.catalog.TableName;
import dev.tailrace.service.sql.SqlRow;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The expressions that read a table's columns exactly, from a table aliased {@code t}, and the way back from a result's
 * columns to values. They avoid whatever a driver rounds, replaces or cannot decode: text comes as UTF-16 bytes
 * converted by the server, and xml, CLR types and {@code sql_variant} never come as such.
 */
final class SelectList {
    /** The bytes of large values that one row may bring along, shared among its large columns. */
    private static final int INLINE_BYTES = 256 * 1024;

    private static final int SMALL_BYTES = 8_000;
    private static final int SCALAR_BYTES = 16;
    private static final int OFFSET_TEXT_BYTES = 34;

    /** Columns narrower than this are not worth measuring. */
    private static final int NARROW_BYTES = 256;

    private enum Layout {
        ABSENT,
        PLAIN,
        LARGE,
        VARIANT,
        OFFSET_TEXT
    }

    private final List<String> expressions = new ArrayList<>();
    private final List<String> measures = new ArrayList<>();
    private final Layout[] layouts;
    private final int[] offsets;
    private final boolean mutable;
    private long worstBytes;
    private long narrowBytes;

    /**
     * @param leading expressions that come first, of about 16 bytes each
     * @param mutable whether the table is a source table, whose rows can change while a large value is being fetched
     */
    SelectList(List<String> leading, List<Column> columns, boolean mutable) {
        this.mutable = mutable;
        layouts = new Layout[columns.size()];
        offsets = new int[columns.size()];
        expressions.addAll(leading);
        worstBytes = narrowBytes = (long) SCALAR_BYTES * leading.size();
        long large = columns.stream().filter(column -> column.type().isLarge()).count();
        int inline = (int) Math.max(SMALL_BYTES, INLINE_BYTES / Math.max(1, large));
        for (int i = 0; i < columns.size(); i++) {
            offsets[i] = expressions.size();
            Column column = columns.get(i);
            layouts[i] = column.isRead() && !(mutable && column.dropped()) ? add(column, inline) : Layout.ABSENT;
        }
    }

    private Layout add(Column column, int inline) {
        ColumnType type = column.type();
        String name = reference(column);
        int widening = type.kind() == ColumnType.Kind.TEXT && !type.isNational() ? 2 : 1;
        if (type.isLarge()) {
            String bytes = storedBytes(column);
            String whole = asBytes(name, type);
            expressions.add("CASE WHEN %s <= %d THEN %s END".formatted(bytes, inline, whole));
            expressions.add(bytes);
            if (mutable) {
                expressions.add("CASE WHEN %s > %d THEN HASHBYTES('SHA2_256', %s) END".formatted(bytes, inline, whole));
            }
            weigh(
                    inline * widening,
                    "CASE WHEN %1$s <= %2$d THEN %3$d * %1$s ELSE 0 END".formatted(bytes, inline, widening));
            return Layout.LARGE;
        }
        String measure = "%d * ISNULL(DATALENGTH(%s), 0)".formatted(widening, name);
        if (type.kind() == ColumnType.Kind.VARIANT) {
            expressions.addAll(Variants.expressions(name));
            weigh(2 * SMALL_BYTES, measure);
            return Layout.VARIANT;
        }
        if (type.kind() == ColumnType.Kind.DATE_TIME_OFFSET) {
            // The JDBC driver takes these through the Julian calendar, and gets some dates before 1583 wrong.
            expressions.add("CONVERT(varchar(%d), %s, 121)".formatted(OFFSET_TEXT_BYTES, name));
            weigh(OFFSET_TEXT_BYTES, measure);
            return Layout.OFFSET_TEXT;
        }
        expressions.add(exact(name, type));
        weigh(Math.max(SCALAR_BYTES, type.maxBytes() * widening), measure);
        return Layout.PLAIN;
    }

    private void weigh(int worst, String measure) {
        worstBytes += worst;
        if (worst > NARROW_BYTES) {
            measures.add(measure);
        } else {
            narrowBytes += worst;
        }
    }

    private static String exact(String name, ColumnType type) {
        if (type.name().equals("smallmoney")) {
            return "CAST(" + name + " AS decimal(10, 4))";
        }
        if (type.isNational() || type.name().equals("hierarchyid")) {
            return "CAST(" + name + " AS varbinary(8000))";
        }
        if (type.kind() == ColumnType.Kind.TEXT) {
            return type.maxBytes() <= SMALL_BYTES / 2
                    ? "CAST(CAST(" + name + " AS nvarchar(4000)) AS varbinary(8000))"
                    : asBytes(name, type);
        }
        return name;
    }

    private static String asBytes(String expression, ColumnType type) {
        return "CAST(" + (type.kind() == ColumnType.Kind.TEXT ? asText(expression) : expression)
                + " AS varbinary(max))";
    }

    private static String asText(String expression) {
        return "CAST(" + expression + " AS nvarchar(max))";
    }

    static String reference(Column column) {
        return "t." + TableName.quote(column.name());
    }

    static String storedBytes(Column column) {
        String name = reference(column);
        return "DATALENGTH(" + (column.type().name().equals("xml") ? asText(name) : name) + ")";
    }

    /** Only the (max) types can be cut where they are stored; the others are converted whole for each slice. */
    static String slice(Column column, String start, String length) {
        ColumnType type = column.type();
        String name = reference(column);
        String whole = type.name().contains("var")
                ? name
                : type.kind() == ColumnType.Kind.TEXT ? asText(name) : asBytes(name, type);
        return asBytes("SUBSTRING(%s, %s, %s)".formatted(whole, start, length), type);
    }

    String sql() {
        return String.join(", ", expressions);
    }

    /** The most bytes that a row can take in a response. */
    long worstBytes() {
        return worstBytes;
    }

    /** An expression for about the bytes that a row takes in a response. */
    String measure() {
        return measures.isEmpty() ? Long.toString(narrowBytes) : narrowBytes + " + " + sum(measures);
    }

    /** Nests as a balanced tree, since a parser's depth is limited and a table can have a thousand columns. */
    private static String sum(List<String> terms) {
        int half = terms.size() / 2;
        return half == 0
                ? terms.get(0)
                : "(" + sum(terms.subList(0, half)) + " + " + sum(terms.subList(half, terms.size())) + ")";
    }

    /** See {@link Row#value}. */
    @Nullable
    Object value(SqlRow row, int column) {
        int at = offsets[column];
        return switch (layouts[column]) {
            case ABSENT -> null;
            case PLAIN -> row.get(at);
            case VARIANT -> Variants.value(row, at);
            case OFFSET_TEXT -> row.get(at) == null ? null : OffsetDateTime.parse(row.text(at), Variants.WITH_OFFSET);
            case LARGE ->
                row.get(at) != null || row.get(at + 1) == null
                        ? row.get(at)
                        : new Row.Deferred(
                                row.number(at + 1),
                                mutable ? ByteString.copyFrom(row.bytes(at + 2)) : ByteString.EMPTY);
        };
    }
}
