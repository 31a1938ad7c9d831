package dev.tailrace.service.sqlserver;

import dev.tailrace.service.capture.Row;
import dev.tailrace.service.catalog.ColumnType;
import dev.tailrace.service.sql.SqlRow;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads a {@code sql_variant} as its base type, precision and scale, and its value in a form that loses nothing. */
final class Variants {
    /** A datetimeoffset in style 121. */
    static final DateTimeFormatter WITH_OFFSET = new DateTimeFormatterBuilder()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .appendLiteral(' ')
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .appendPattern(" xxx")
            .toFormatter(Locale.ROOT);

    private Variants() {}

    static List<String> expressions(String column) {
        String type = "CAST(SQL_VARIANT_PROPERTY(" + column + ", 'BaseType') AS nvarchar(128))";
        String text = """
                CASE WHEN %1$s IN ('money', 'smallmoney') THEN CAST(CAST(%2$s AS decimal(19, 4)) AS nvarchar(max))
                WHEN %1$s IN ('datetime', 'smalldatetime') THEN CONVERT(nvarchar(max), CAST(%2$s AS datetime), 121)
                WHEN %1$s IN ('date', 'datetime2') THEN CONVERT(nvarchar(max), CAST(%2$s AS datetime2(7)), 121)
                WHEN %1$s = 'time' THEN CONVERT(nvarchar(max), CAST(%2$s AS time(7)), 121)
                WHEN %1$s = 'datetimeoffset' THEN CONVERT(nvarchar(max), CAST(%2$s AS datetimeoffset(7)), 121)
                ELSE CAST(%2$s AS nvarchar(max)) END""".formatted(type, column);
        return List.of(
                type,
                "CAST(SQL_VARIANT_PROPERTY(" + column + ", 'Precision') AS int)",
                "CAST(SQL_VARIANT_PROPERTY(" + column + ", 'Scale') AS int)",
                "CASE WHEN %s IN ('float', 'real') THEN CAST(%s AS float) END".formatted(type, column),
                "CASE WHEN %s IN ('binary', 'varbinary') THEN CAST(%s AS varbinary(max)) ELSE CAST(%s AS varbinary(max)) END"
                        .formatted(type, column, text));
    }

    static Row.@Nullable Tagged value(SqlRow row, int at) {
        if (row.get(at) == null) {
            return null;
        }
        ColumnType type = new ColumnType(row.text(at), 0, row.integer(at + 1), row.integer(at + 2), "");
        return new Row.Tagged(
                type,
                switch (type.kind()) {
                    case REAL, DOUBLE -> row.get(at + 3, Number.class);
                    case TEXT, BINARY -> row.bytes(at + 4);
                    default -> parse(type, new String(row.bytes(at + 4), StandardCharsets.UTF_16LE).strip());
                });
    }

    private static Object parse(ColumnType type, String text) {
        String iso = text.replace(' ', 'T');
        return switch (type.kind()) {
            case BOOLEAN -> text.equals("1");
            case INTEGER -> Long.valueOf(text);
            case DECIMAL -> new BigDecimal(text);
            case DATE -> LocalDateTime.parse(iso).toLocalDate();
            case TIME -> LocalTime.parse(text);
            case DATE_TIME -> LocalDateTime.parse(iso);
            case DATE_TIME_OFFSET -> OffsetDateTime.parse(text, WITH_OFFSET);
            case UUID -> UUID.fromString(text);
            default -> throw new IllegalStateException("A sql_variant holds the unknown type " + type.name());
        };
    }
}
