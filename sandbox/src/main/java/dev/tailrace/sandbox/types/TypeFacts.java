package dev.tailrace.sandbox.types;

import dev.tailrace.sandbox.api.SqlType;
import dev.tailrace.sandbox.api.SqlType.Kind;
import dev.tailrace.sandbox.api.TypedValue;
import java.math.BigDecimal;

/** The numbers that SQL Server's catalog gives for a type. */
public final class TypeFacts {
    public static final int SYSNAME_ID = 256;

    private TypeFacts() {}

    public static int systemId(Kind kind) {
        return Types.is(SqlType.of(kind), Kind.HIERARCHYID, Kind.GEOMETRY, Kind.GEOGRAPHY) ? 240 : userId(kind);
    }

    public static int userId(Kind kind) {
        return switch (kind) {
            case IMAGE -> 34;
            case TEXT -> 35;
            case UNIQUEIDENTIFIER -> 36;
            case DATE -> 40;
            case TIME -> 41;
            case DATETIME2 -> 42;
            case DATETIMEOFFSET -> 43;
            case TINYINT -> 48;
            case SMALLINT -> 52;
            case INT -> 56;
            case SMALLDATETIME -> 58;
            case REAL -> 59;
            case MONEY -> 60;
            case DATETIME -> 61;
            case FLOAT -> 62;
            case SQL_VARIANT -> 98;
            case NTEXT -> 99;
            case BIT -> 104;
            case DECIMAL -> 106;
            case NUMERIC -> 108;
            case SMALLMONEY -> 122;
            case BIGINT -> 127;
            case HIERARCHYID -> 128;
            case GEOMETRY -> 129;
            case GEOGRAPHY -> 130;
            case VARBINARY -> 165;
            case VARCHAR -> 167;
            case BINARY -> 173;
            case CHAR -> 175;
            case TIMESTAMP -> 189;
            case NVARCHAR -> 231;
            case NCHAR -> 239;
            case XML -> 241;
        };
    }

    /** In bytes; -1 for {@code (max)}. */
    public static int maxLength(SqlType type) {
        int time = type.scale() <= 2 ? 3 : type.scale() <= 4 ? 4 : 5;
        return switch (type.kind()) {
            case BIT, TINYINT -> 1;
            case SMALLINT -> 2;
            case DATE -> 3;
            case INT, REAL, SMALLMONEY, SMALLDATETIME -> 4;
            case BIGINT, FLOAT, MONEY, DATETIME, TIMESTAMP -> 8;
            case DECIMAL, NUMERIC -> decimalBytes(type.precision());
            case TIME -> time;
            case DATETIME2 -> time + 3;
            case DATETIMEOFFSET -> time + 5;
            case CHAR, VARCHAR, BINARY, VARBINARY -> type.length();
            case NCHAR, NVARCHAR -> type.length() == SqlType.MAX ? -1 : 2 * type.length();
            case TEXT, NTEXT, IMAGE, UNIQUEIDENTIFIER -> 16;
            case XML, GEOGRAPHY, GEOMETRY -> -1;
            case HIERARCHYID -> 892;
            case SQL_VARIANT -> 8016;
        };
    }

    private static int decimalBytes(int digits) {
        return digits <= 9 ? 5 : digits <= 19 ? 9 : digits <= 28 ? 13 : 17;
    }

    public static int precision(SqlType type) {
        int fraction = type.scale() == 0 ? 0 : type.scale() + 1;
        return switch (type.kind()) {
            case BIT -> 1;
            case TINYINT -> 3;
            case SMALLINT -> 5;
            case INT, SMALLMONEY, DATE -> 10;
            case BIGINT, MONEY -> 19;
            case DECIMAL, NUMERIC -> type.precision();
            case REAL -> 24;
            case FLOAT -> 53;
            case SMALLDATETIME -> 16;
            case DATETIME -> 23;
            case TIME -> 8 + fraction;
            case DATETIME2 -> 19 + fraction;
            case DATETIMEOFFSET -> 26 + fraction;
            default -> 0;
        };
    }

    public static int scale(SqlType type) {
        return switch (type.kind()) {
            case MONEY, SMALLMONEY -> 4;
            case DATETIME -> 3;
            default -> type.scale();
        };
    }

    /** What DATALENGTH gives. */
    public static long dataLength(SqlType type, Object value) {
        if (value instanceof String text) {
            return Types.unicode(type) ? 2L * text.length() : Collation.of(type).byteLength(text);
        }
        if (value instanceof TypedValue variant && variant.value() != null) {
            return dataLength(variant.type(), variant.value());
        }
        if (value instanceof BigDecimal number && Types.is(type, Kind.DECIMAL, Kind.NUMERIC)) {
            return 1 + 4L * Math.max(1, (number.unscaledValue().abs().bitLength() + 31) / 32);
        }
        return value instanceof byte[] bytes ? bytes.length : maxLength(type);
    }
}
