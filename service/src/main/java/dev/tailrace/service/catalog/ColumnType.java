package dev.tailrace.service.catalog;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A column's base type.
 *
 * @param name in lower case, as SQL Server names it
 * @param maxBytes as stored, or {@link #LARGE}
 * @param collation of a text type
 */
public record ColumnType(String name, int maxBytes, int precision, int scale, String collation) {
    public static final int LARGE = -1;

    private static final Set<String> LEGACY = Set.of("text", "ntext", "image");
    private static final Map<String, Kind> KINDS = new HashMap<>();

    static {
        for (Kind kind : Kind.values()) {
            Pattern.compile(" ").splitAsStream(kind.names).forEach(name -> KINDS.put(name, kind));
        }
    }

    /** The types that are read and sent alike. */
    public enum Kind {
        BOOLEAN("bit"),
        INTEGER("tinyint smallint int bigint"),
        DECIMAL("decimal numeric money smallmoney"),
        REAL("real"),
        DOUBLE("float"),
        TEXT("char varchar text nchar nvarchar ntext xml"),
        BINARY("binary varbinary image timestamp hierarchyid geography geometry"),
        DATE("date"),
        TIME("time"),
        DATE_TIME("smalldatetime datetime datetime2"),
        DATE_TIME_OFFSET("datetimeoffset"),
        UUID("uniqueidentifier"),
        VARIANT("sql_variant"),
        UNKNOWN("");

        private final String names;

        Kind(String names) {
            this.names = names;
        }

        public static Kind of(String type) {
            return KINDS.getOrDefault(type, UNKNOWN);
        }
    }

    /** This type, with the other's collation if both are text. */
    public ColumnType collatedAs(ColumnType other) {
        return collation.isEmpty() || other.collation.isEmpty()
                ? this
                : new ColumnType(name, maxBytes, precision, scale, other.collation);
    }

    public Kind kind() {
        return Kind.of(name);
    }

    /** Whether it is text, ntext or image, of which CDC never records the old value. */
    public boolean isLegacyLarge() {
        return LEGACY.contains(name);
    }

    public boolean isLarge() {
        return maxBytes == LARGE || isLegacyLarge();
    }

    /** Whether it is stored as UTF-16. */
    public boolean isNational() {
        return kind() == Kind.TEXT && name.startsWith("n");
    }

    /** The declared length of a text or binary type, {@link #LARGE}, or 0. */
    public int length() {
        if (isLarge()) {
            return LARGE;
        }
        return switch (kind()) {
            case TEXT -> isNational() ? maxBytes / 2 : maxBytes;
            case BINARY -> maxBytes;
            default -> 0;
        };
    }
}
