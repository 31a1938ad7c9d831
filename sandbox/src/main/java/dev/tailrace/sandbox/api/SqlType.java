package dev.tailrace.sandbox.api;

import org.jspecify.annotations.Nullable;

/**
 * A declared SQL Server type.
 *
 * @param length in characters or bytes as declared, {@link #MAX} for {@code (max)}, otherwise 0
 * @param scale of a decimal, or the fractional digits of a temporal type
 * @param collation of a text type; null means the server's default
 */
public record SqlType(
        Kind kind,
        int length,
        int precision,
        int scale,
        @Nullable String collation) {
    public static final int MAX = -1;

    /** The base types, each with the Java class in which its values cross this API. */
    public enum Kind {
        /** {@code Boolean}. */
        BIT,
        /** Any integral {@code Number}, as for the next three. */
        TINYINT,
        SMALLINT,
        INT,
        BIGINT,
        /** {@code BigDecimal}, as for the next three. */
        DECIMAL,
        NUMERIC,
        MONEY,
        SMALLMONEY,
        /** {@code Float}. */
        REAL,
        /** {@code Double}. */
        FLOAT,
        /** {@code LocalDate}. */
        DATE,
        /** {@code LocalTime}. */
        TIME,
        /** {@code LocalDateTime}, as for the next two. */
        SMALLDATETIME,
        DATETIME,
        DATETIME2,
        /** {@code OffsetDateTime}. */
        DATETIMEOFFSET,
        /** {@code String}, as for the next six. */
        CHAR,
        VARCHAR,
        TEXT,
        NCHAR,
        NVARCHAR,
        NTEXT,
        XML,
        /** {@code byte[]}, as for the next six. */
        BINARY,
        VARBINARY,
        IMAGE,
        TIMESTAMP,
        HIERARCHYID,
        GEOGRAPHY,
        GEOMETRY,
        /** {@code UUID}. */
        UNIQUEIDENTIFIER,
        /** {@link TypedValue}. */
        SQL_VARIANT
    }

    public static SqlType of(Kind kind) {
        return sized(kind, 0);
    }

    public static SqlType sized(Kind kind, int length) {
        return new SqlType(kind, length, 0, 0, null);
    }
}
