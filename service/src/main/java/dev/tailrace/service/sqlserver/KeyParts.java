package dev.tailrace.service.sqlserver;

import com.google.protobuf.ByteString;
import dev.tailrace.service.catalog.ColumnType;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/**
 * Takes a key column's value to the bytes that a position holds, and from there back into a statement. The parameter is
 * cast to the column's own type and collation, so that it compares as the index does.
 */
final class KeyParts {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("HH:mm:ss.SSSSSSS", Locale.ROOT);
    private static final DateTimeFormatter MILLIS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS", Locale.ROOT);
    private static final DateTimeFormatter TICKS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSSS[xxx]", Locale.ROOT);

    /** Goes ahead of a binary parameter, since the Vert.x client gives an empty one a type that the server refuses. */
    private static final ByteString PAD = ByteString.copyFrom(new byte[1]);

    private KeyParts() {}

    static ByteString of(ColumnType type, Object value) {
        if (value instanceof byte[] bytes) {
            return ByteString.copyFrom(bytes);
        }
        return ByteString.copyFromUtf8(
                switch (type.kind()) {
                    case BOOLEAN -> (Boolean) value ? "1" : "0";
                    case DECIMAL -> ((BigDecimal) value).toPlainString();
                    case TIME -> TIME.format((LocalTime) value);
                    case DATE_TIME_OFFSET -> TICKS.format((OffsetDateTime) value);
                    case DATE_TIME ->
                        type.name().equals("datetime2")
                                ? TICKS.format((LocalDateTime) value)
                                : datetime((LocalDateTime) value);
                    default -> value.toString();
                });
    }

    /** The one spelling that converts to datetime alike under every language setting. */
    static String datetime(LocalDateTime time) {
        return MILLIS.format(time);
    }

    private static boolean isBinary(ColumnType type) {
        return type.kind() == ColumnType.Kind.TEXT || type.kind() == ColumnType.Kind.BINARY;
    }

    static Object parameter(ColumnType type, ByteString part) {
        return isBinary(type) ? PAD.concat(part).toByteArray() : part.toStringUtf8();
    }

    static String expression(ColumnType type, String name) {
        String parameter = isBinary(type) ? "SUBSTRING(" + name + ", 2, 8000)" : name;
        if (type.kind() == ColumnType.Kind.TEXT) {
            // A collation's name comes from the server's own list, and cannot be quoted.
            String text = "CAST(" + parameter + " AS nvarchar(4000)) COLLATE " + type.collation();
            return type.isNational() ? text : "CAST(" + text + " AS varchar(8000))";
        }
        String declared = switch (type.name()) {
            case "decimal", "numeric" -> "decimal(" + type.precision() + ", " + type.scale() + ")";
            case "time", "datetime2", "datetimeoffset" -> type.name() + "(" + type.scale() + ")";
            case "binary", "varbinary", "timestamp" -> "varbinary(8000)";
            default -> type.name();
        };
        return "CAST(" + parameter + " AS " + declared + ")";
    }
}
