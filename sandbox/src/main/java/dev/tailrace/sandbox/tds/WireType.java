package dev.tailrace.sandbox.tds;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.api.SqlType;
import dev.tailrace.sandbox.api.SqlType.Kind;

/**
 * How a type is marked and framed on the wire.
 *
 * @param token marks a nullable column or parameter; types of one family share it and differ in width
 * @param exactToken marks the type inside a {@code sql_variant}, or where it cannot be NULL
 * @param width in bytes, where the kind alone decides it
 */
record WireType(int token, int exactToken, int width, Framing framing) {
    enum Framing {
        /** A length of one byte. */
        SCALAR,
        /** A length of two bytes, or chunks for {@code (max)}. */
        SIZED,
        /** A text pointer and a length of four bytes. */
        POINTER,
        CHUNKED,
        VARIANT
    }

    static WireType of(Kind kind) {
        return switch (kind) {
            case BIT -> scalar(0x68, 0x32, 1);
            case TINYINT -> scalar(0x26, 0x30, 1);
            case SMALLINT -> scalar(0x26, 0x34, 2);
            case INT -> scalar(0x26, 0x38, 4);
            case BIGINT -> scalar(0x26, 0x7F, 8);
            case REAL -> scalar(0x6D, 0x3B, 4);
            case FLOAT -> scalar(0x6D, 0x3E, 8);
            case SMALLMONEY -> scalar(0x6E, 0x7A, 4);
            case MONEY -> scalar(0x6E, 0x3C, 8);
            case SMALLDATETIME -> scalar(0x6F, 0x3A, 4);
            case DATETIME -> scalar(0x6F, 0x3D, 8);
            case UNIQUEIDENTIFIER -> scalar(0x24, 0x24, 16);
            case DECIMAL -> varying(0x6A, Framing.SCALAR);
            case NUMERIC -> varying(0x6C, Framing.SCALAR);
            case DATE -> varying(0x28, Framing.SCALAR);
            case TIME -> varying(0x29, Framing.SCALAR);
            case DATETIME2 -> varying(0x2A, Framing.SCALAR);
            case DATETIMEOFFSET -> varying(0x2B, Framing.SCALAR);
            case CHAR -> varying(0xAF, Framing.SIZED);
            case VARCHAR -> varying(0xA7, Framing.SIZED);
            case NCHAR -> varying(0xEF, Framing.SIZED);
            case NVARCHAR -> varying(0xE7, Framing.SIZED);
            case BINARY, TIMESTAMP -> varying(0xAD, Framing.SIZED);
            case VARBINARY -> varying(0xA5, Framing.SIZED);
            case TEXT -> varying(0x23, Framing.POINTER);
            case NTEXT -> varying(0x63, Framing.POINTER);
            case IMAGE -> varying(0x22, Framing.POINTER);
            case XML -> varying(0xF1, Framing.CHUNKED);
            case HIERARCHYID, GEOGRAPHY, GEOMETRY -> varying(0xF0, Framing.CHUNKED);
            case SQL_VARIANT -> varying(0x62, Framing.VARIANT);
        };
    }

    /** The first kind with this token, and with this width unless that is zero. */
    static Kind kind(int token, int width) {
        for (Kind kind : Kind.values()) {
            WireType wire = of(kind);
            if ((wire.token == token || wire.exactToken == token) && (width == 0 || wire.width == width)) {
                return kind;
            }
        }
        throw new SqlError(8009, "The sandbox does not support parameters of TDS type 0x%02X.".formatted(token));
    }

    /** The bytes of a scalar value. */
    static int width(SqlType type) {
        int time = type.scale() <= 2 ? 3 : type.scale() <= 4 ? 4 : 5;
        return switch (type.kind()) {
            case DECIMAL, NUMERIC ->
                type.precision() <= 9 ? 5 : type.precision() <= 19 ? 9 : type.precision() <= 28 ? 13 : 17;
            case DATE -> 3;
            case TIME -> time;
            case DATETIME2 -> time + 3;
            case DATETIMEOFFSET -> time + 5;
            default -> of(type.kind()).width;
        };
    }

    static boolean isUnicode(Kind kind) {
        return kind == Kind.NCHAR || kind == Kind.NVARCHAR || kind == Kind.NTEXT || kind == Kind.XML;
    }

    static boolean isCollated(Kind kind) {
        return switch (kind) {
            case CHAR, VARCHAR, TEXT, NCHAR, NVARCHAR, NTEXT -> true;
            default -> false;
        };
    }

    private static WireType scalar(int token, int exactToken, int width) {
        return new WireType(token, exactToken, width, Framing.SCALAR);
    }

    private static WireType varying(int token, Framing framing) {
        return new WireType(token, token, 0, framing);
    }
}
