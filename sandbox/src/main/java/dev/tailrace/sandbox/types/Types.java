package dev.tailrace.sandbox.types;

import static dev.tailrace.sandbox.api.SqlType.MAX;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.api.SqlType;
import dev.tailrace.sandbox.api.SqlType.Kind;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Declares types, sorts them into families, and finds the type that two values are combined in. */
public final class Types {
    public static final SqlType BIT = SqlType.of(Kind.BIT);
    public static final SqlType TINYINT = SqlType.of(Kind.TINYINT);
    public static final SqlType SMALLINT = SqlType.of(Kind.SMALLINT);
    public static final SqlType INT = SqlType.of(Kind.INT);
    public static final SqlType BIGINT = SqlType.of(Kind.BIGINT);
    public static final SqlType FLOAT = SqlType.of(Kind.FLOAT);
    public static final SqlType DATETIME = SqlType.of(Kind.DATETIME);
    public static final SqlType DATETIME2 = scaled(Kind.DATETIME2, 7);
    public static final SqlType DATETIMEOFFSET = scaled(Kind.DATETIMEOFFSET, 7);
    public static final SqlType GUID = SqlType.of(Kind.UNIQUEIDENTIFIER);
    public static final SqlType VARIANT = SqlType.of(Kind.SQL_VARIANT);
    public static final SqlType SYSNAME = nvarchar(128);
    public static final SqlType STRING = nvarchar(MAX);
    public static final SqlType BYTES = SqlType.sized(Kind.VARBINARY, MAX);

    private static final List<Kind> BY_PRECEDENCE =
            Arrays.stream("""
                    BINARY VARBINARY CHAR VARCHAR NCHAR NVARCHAR UNIQUEIDENTIFIER TIMESTAMP IMAGE TEXT NTEXT BIT TINYINT
                    SMALLINT INT BIGINT SMALLMONEY MONEY DECIMAL NUMERIC REAL FLOAT TIME DATE SMALLDATETIME DATETIME
                    DATETIME2 DATETIMEOFFSET XML SQL_VARIANT HIERARCHYID GEOMETRY GEOGRAPHY""".split("\\s")).map(Kind::valueOf).toList();

    public enum Family {
        INTEGER,
        EXACT,
        APPROXIMATE,
        TEMPORAL,
        TEXT,
        BINARY,
        GUID,
        VARIANT
    }

    private Types() {}

    public static SqlType nvarchar(int length) {
        return SqlType.sized(Kind.NVARCHAR, length);
    }

    public static SqlType scaled(Kind kind, int scale) {
        return new SqlType(kind, 0, 0, scale, null);
    }

    public static SqlType numeric(Kind kind, int precision, int scale) {
        return new SqlType(kind, 0, precision, scale, null);
    }

    /** A text or binary type of this length, or {@code (max)} past the longest that can be declared. */
    public static SqlType fitting(Kind kind, long length) {
        SqlType type = SqlType.sized(kind, (int) Math.max(1, length));
        return length < 0 || length > longest(type) ? SqlType.sized(kind, MAX) : type;
    }

    public static int longest(SqlType type) {
        return unicode(type) ? 4000 : 8000;
    }

    public static SqlType collated(SqlType type, @Nullable String collation) {
        return text(type) && type.kind() != Kind.XML ? new SqlType(type.kind(), type.length(), 0, 0, collation) : type;
    }

    /** The built-in type of this name, if there is one. */
    public static Optional<SqlType> declare(String name, List<Integer> arguments, int defaultLength) {
        String upper = name.toUpperCase(Locale.ROOT);
        String standard = switch (upper) {
            case "INTEGER" -> "INT";
            case "DEC" -> "DECIMAL";
            case "ROWVERSION" -> "TIMESTAMP";
            default -> upper;
        };
        return BY_PRECEDENCE.stream()
                .filter(kind -> kind.name().equals(standard))
                .findFirst()
                .map(kind -> declare(kind, arguments, defaultLength))
                .or(() -> upper.equals("SYSNAME") ? Optional.of(SYSNAME) : Optional.empty());
    }

    private static SqlType declare(Kind kind, List<Integer> arguments, int defaultLength) {
        return switch (kind) {
            case CHAR, NCHAR, BINARY, VARCHAR, NVARCHAR, VARBINARY -> {
                SqlType plain = SqlType.of(kind);
                yield arguments.equals(List.of(MAX)) && !fixed(plain)
                        ? SqlType.sized(kind, MAX)
                        : SqlType.sized(kind, argument(arguments, 0, defaultLength, 1, longest(plain), 131));
            }
            case DECIMAL, NUMERIC -> {
                int precision = argument(arguments, 0, 18, 1, 38, 2750);
                yield numeric(kind, precision, argument(arguments, 1, 0, 0, precision, 183));
            }
            case TIME, DATETIME2, DATETIMEOFFSET -> scaled(kind, argument(arguments, 0, 7, 0, 7, 1002));
            case FLOAT -> argument(arguments, 0, 53, 1, 53, 2750) <= 24 ? SqlType.of(Kind.REAL) : FLOAT;
            default -> {
                if (!arguments.isEmpty()) {
                    throw new SqlError(2716, "Cannot specify a column width on data type " + name(kind) + ".");
                }
                yield SqlType.of(kind);
            }
        };
    }

    private static int argument(List<Integer> arguments, int index, int fallback, int least, int most, int error) {
        int value = index < arguments.size() ? arguments.get(index) : fallback;
        if (value < least || value > most) {
            throw new SqlError(error, "The size %d of a type is not between %d and %d.".formatted(value, least, most));
        }
        return value;
    }

    public static String name(Kind kind) {
        return kind.name().toLowerCase(Locale.ROOT);
    }

    /** The type as a declaration spells it, without its collation. */
    public static String spell(SqlType type) {
        return name(type.kind())
                + switch (type.kind()) {
                    case CHAR, NCHAR, BINARY, VARCHAR, NVARCHAR, VARBINARY ->
                        type.length() == MAX ? "(max)" : "(" + type.length() + ")";
                    case DECIMAL, NUMERIC -> "(" + type.precision() + "," + type.scale() + ")";
                    case TIME, DATETIME2, DATETIMEOFFSET -> "(" + type.scale() + ")";
                    default -> "";
                };
    }

    public static Family family(SqlType type) {
        return switch (type.kind()) {
            case BIT, TINYINT, SMALLINT, INT, BIGINT -> Family.INTEGER;
            case DECIMAL, NUMERIC, MONEY, SMALLMONEY -> Family.EXACT;
            case REAL, FLOAT -> Family.APPROXIMATE;
            case DATE, TIME, SMALLDATETIME, DATETIME, DATETIME2, DATETIMEOFFSET -> Family.TEMPORAL;
            case CHAR, VARCHAR, TEXT, NCHAR, NVARCHAR, NTEXT, XML -> Family.TEXT;
            case BINARY, VARBINARY, IMAGE, TIMESTAMP, HIERARCHYID, GEOGRAPHY, GEOMETRY -> Family.BINARY;
            case UNIQUEIDENTIFIER -> Family.GUID;
            case SQL_VARIANT -> Family.VARIANT;
        };
    }

    public static boolean text(SqlType type) {
        return family(type) == Family.TEXT;
    }

    public static boolean binary(SqlType type) {
        return family(type) == Family.BINARY;
    }

    public static boolean number(SqlType type) {
        return family(type).compareTo(Family.APPROXIMATE) <= 0;
    }

    public static boolean unicode(SqlType type) {
        return is(type, Kind.NCHAR, Kind.NVARCHAR, Kind.NTEXT, Kind.XML);
    }

    public static boolean fixed(SqlType type) {
        return is(type, Kind.CHAR, Kind.NCHAR, Kind.BINARY);
    }

    /** Whether values of the type can be neither compared nor sorted. */
    public static boolean opaque(SqlType type) {
        return is(type, Kind.TEXT, Kind.NTEXT, Kind.IMAGE, Kind.XML, Kind.GEOGRAPHY, Kind.GEOMETRY);
    }

    public static boolean large(SqlType type) {
        return type.length() == MAX || opaque(type);
    }

    public static boolean is(SqlType type, Kind... kinds) {
        return Arrays.asList(kinds).contains(type.kind());
    }

    /** The type of varying length that functions return for a text or binary argument. */
    public static Kind varying(SqlType type) {
        return binary(type) ? Kind.VARBINARY : unicode(type) ? Kind.NVARCHAR : Kind.VARCHAR;
    }

    /** The type of higher precedence, widened to hold the other. */
    public static SqlType common(SqlType a, SqlType b) {
        if (a.equals(b)) {
            return a;
        }
        boolean first = BY_PRECEDENCE.indexOf(a.kind()) >= BY_PRECEDENCE.indexOf(b.kind());
        SqlType high = first ? a : b;
        SqlType low = first ? b : a;
        if (is(high, Kind.DECIMAL, Kind.NUMERIC) && number(low)) {
            int whole = Math.max(whole(high), whole(low));
            int scale = Math.min(Math.max(high.scale(), TypeFacts.scale(low)), 38 - whole);
            return numeric(high.kind(), whole + scale, scale);
        }
        if (is(high, Kind.TIME, Kind.DATETIME2, Kind.DATETIMEOFFSET)) {
            return scaled(high.kind(), text(low) ? 7 : Math.max(high.scale(), TypeFacts.scale(low)));
        }
        if (high.length() != 0) {
            long length = large(high) || large(low) ? MAX : Math.max(high.length(), low.length());
            SqlType wide = fitting(fixed(high) && fixed(low) ? high.kind() : varying(high), length);
            return collated(wide, a.collation() != null ? a.collation() : b.collation());
        }
        return high;
    }

    private static int whole(SqlType type) {
        return TypeFacts.precision(type) - TypeFacts.scale(type);
    }
}
