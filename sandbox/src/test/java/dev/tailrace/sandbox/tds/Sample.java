package dev.tailrace.sandbox.tds;

import dev.tailrace.sandbox.api.SqlType;
import dev.tailrace.sandbox.api.SqlType.Kind;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.UUID;

/** A value of a type, near the type's limits. */
record Sample(SqlType type, Object value) {
    private static final byte[] BYTES = {0, (byte) 0x80, (byte) 0xFF};

    static final List<Sample> ALL = List.of(
            plain(Kind.BIT, true),
            plain(Kind.TINYINT, (short) 255),
            plain(Kind.SMALLINT, Short.MIN_VALUE),
            plain(Kind.INT, Integer.MIN_VALUE),
            plain(Kind.BIGINT, Long.MAX_VALUE),
            decimal(Kind.DECIMAL, "-1234567890123456789012345678.0123456789"),
            decimal(Kind.DECIMAL, "9999999999999999999"),
            decimal(Kind.DECIMAL, "18446744073709551616.5"),
            decimal(Kind.NUMERIC, "-12.345"),
            plain(Kind.MONEY, new BigDecimal("-922337203685477.5808")),
            plain(Kind.SMALLMONEY, new BigDecimal("-214748.3600")),
            plain(Kind.REAL, 1.5e-30f),
            plain(Kind.FLOAT, Math.PI),
            plain(Kind.DATE, LocalDate.of(1, 1, 1)),
            scaled(Kind.TIME, 7, LocalTime.parse("10:23:45.6789012")),
            scaled(Kind.TIME, 0, LocalTime.parse("23:59:59")),
            plain(Kind.SMALLDATETIME, LocalDateTime.parse("2079-06-06T23:59")),
            plain(Kind.DATETIME, LocalDateTime.parse("1753-01-01T23:59:59.997")),
            scaled(Kind.DATETIME2, 7, LocalDateTime.parse("9999-12-31T23:59:59.9999999")),
            scaled(Kind.DATETIME2, 3, LocalDateTime.parse("2024-02-29T01:02:03.456")),
            scaled(Kind.DATETIMEOFFSET, 7, OffsetDateTime.parse("2024-12-31T22:02:03.1234567-09:30")),
            sized(Kind.CHAR, 5, "ab   "),
            sized(Kind.VARCHAR, 10, "café €"),
            sized(Kind.VARCHAR, 10, ""),
            sized(Kind.VARCHAR, SqlType.MAX, "long é".repeat(9000)),
            collated("Cyrillic_General_CI_AS", "Привет"),
            collated("Japanese_CI_AS", "日本語"),
            collated("Latin1_General_100_CI_AS_SC_UTF8", "Ω😀"),
            plain(Kind.TEXT, "old é"),
            sized(Kind.NCHAR, 3, "Ω  "),
            sized(Kind.NVARCHAR, 10, "Ω😀"),
            sized(Kind.NVARCHAR, SqlType.MAX, ""),
            sized(Kind.NVARCHAR, SqlType.MAX, "Ω😀".repeat(30_000)),
            plain(Kind.NTEXT, "old Ω"),
            plain(Kind.XML, "<a>Ω</a>"),
            sized(Kind.BINARY, 3, BYTES),
            sized(Kind.VARBINARY, 10, BYTES),
            sized(Kind.VARBINARY, SqlType.MAX, new byte[70_000]),
            plain(Kind.IMAGE, BYTES),
            plain(Kind.TIMESTAMP, new byte[] {0, 0, 0, 0, 0, 0, 7, (byte) 0xD1}),
            plain(Kind.HIERARCHYID, new byte[] {0x6A, (byte) 0xC0}),
            plain(Kind.GEOGRAPHY, BYTES),
            plain(Kind.GEOMETRY, BYTES),
            plain(Kind.UNIQUEIDENTIFIER, UUID.fromString("f0e1d2c3-b4a5-9687-f869-5a4b3c2d1e8f")));

    private static Sample plain(Kind kind, Object value) {
        return sized(kind, 0, value);
    }

    private static Sample sized(Kind kind, int length, Object value) {
        return new Sample(SqlType.sized(kind, length), value);
    }

    private static Sample scaled(Kind kind, int scale, Object value) {
        return new Sample(new SqlType(kind, 0, 0, scale, null), value);
    }

    private static Sample decimal(Kind kind, String digits) {
        var value = new BigDecimal(digits);
        return new Sample(new SqlType(kind, 0, value.precision(), value.scale(), null), value);
    }

    private static Sample collated(String collation, String value) {
        return new Sample(new SqlType(Kind.VARCHAR, 20, 0, 0, collation), value);
    }

    @Override
    public String toString() {
        return type.toString();
    }
}
