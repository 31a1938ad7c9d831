package dev.tailrace.sandbox.tds;

import dev.tailrace.sandbox.api.SqlType;
import dev.tailrace.sandbox.api.SqlType.Kind;
import dev.tailrace.sandbox.api.TypedValue;
import dev.tailrace.sandbox.types.Collation;
import java.io.ByteArrayOutputStream;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads a parameter's type and value. */
final class ValueReader {
    private static final int UNTYPED_NULL = 0x1F;
    private static final int UNLIMITED = 0xFFFF;

    private final Message in;

    ValueReader(Message in) {
        this.in = in;
    }

    TypedValue read() {
        int token = in.u8();
        if (token == UNTYPED_NULL) {
            return new TypedValue(SqlType.sized(Kind.NVARCHAR, 1), null);
        }
        Kind kind = WireType.kind(token, 0);
        WireType wire = WireType.of(kind);
        return switch (wire.framing()) {
            case SCALAR -> token == wire.token() ? nullableScalar(kind, token) : scalar(SqlType.of(kind), wire.width());
            case SIZED -> sized(kind);
            case POINTER -> legacyLargeValue(kind);
            case CHUNKED -> kind == Kind.XML ? xml() : clrValue();
            case VARIANT -> variant();
        };
    }

    private TypedValue nullableScalar(Kind family, int token) {
        SqlType type = switch (family) {
            case DATE, TIME, DATETIME2, DATETIMEOFFSET -> scalarType(family);
            case DECIMAL, NUMERIC -> {
                in.u8(); // The greatest width.
                yield scalarType(family);
            }
            default -> SqlType.of(WireType.kind(token, in.u8()));
        };
        return scalar(type, in.u8());
    }

    private SqlType scalarType(Kind kind) {
        return switch (kind) {
            case DECIMAL, NUMERIC -> new SqlType(kind, 0, in.u8(), in.u8(), null);
            case TIME, DATETIME2, DATETIMEOFFSET -> new SqlType(kind, 0, 0, in.u8(), null);
            default -> SqlType.of(kind);
        };
    }

    private TypedValue scalar(SqlType type, int width) {
        return new TypedValue(type, width == 0 ? null : Scalars.read(in, type, width));
    }

    private TypedValue sized(Kind kind) {
        int maxBytes = in.u16();
        Collation collation = collation(kind);
        if (maxBytes == UNLIMITED) {
            return sequence(SqlType.sized(kind, SqlType.MAX), collation, chunks());
        }
        int length = in.u16();
        return sequence(sizedType(kind, maxBytes), collation, length == UNLIMITED ? null : in.bytes(length));
    }

    private TypedValue legacyLargeValue(Kind kind) {
        in.number(4); // The greatest length.
        Collation collation = collation(kind);
        int length = in.body().getInt();
        return sequence(SqlType.of(kind), collation, length < 0 ? null : in.bytes(length));
    }

    private TypedValue xml() {
        if (in.u8() != 0) { // The database, owner and name of a schema collection.
            in.shortText();
            in.shortText();
            in.text(in.u16());
        }
        byte[] bytes = chunks();
        return new TypedValue(
                SqlType.of(Kind.XML),
                bytes == null ? null : Message.utf16(bytes).replaceFirst("^\uFEFF", ""));
    }

    private TypedValue clrValue() {
        in.shortText(); // The type's database and schema.
        in.shortText();
        return new TypedValue(SqlType.of(Kind.valueOf(in.shortText().toUpperCase(Locale.ROOT))), chunks());
    }

    private TypedValue variant() {
        in.number(4); // The greatest length.
        int length = in.body().getInt();
        return new TypedValue(SqlType.of(Kind.SQL_VARIANT), length == 0 ? null : variantContent(length));
    }

    private TypedValue variantContent(int length) {
        Kind kind = WireType.kind(in.u8(), 0);
        int valueBytes = length - 2 - in.u8();
        if (WireType.of(kind).framing() == WireType.Framing.SCALAR) {
            return scalar(scalarType(kind), valueBytes);
        }
        Collation collation = collation(kind);
        return sequence(sizedType(kind, in.u16()), collation, in.bytes(valueBytes));
    }

    private Collation collation(Kind kind) {
        return WireCollation.codePage(
                WireType.isCollated(kind) ? in.number(WireCollation.BYTES) : WireCollation.DEFAULT);
    }

    private byte @Nullable [] chunks() {
        if (in.number(8) == -1) {
            return null;
        }
        var bytes = new ByteArrayOutputStream();
        for (int length = in.body().getInt(); length != 0; length = in.body().getInt()) {
            bytes.writeBytes(in.bytes(length));
        }
        return bytes.toByteArray();
    }

    private static SqlType sizedType(Kind kind, int maxBytes) {
        return SqlType.sized(kind, WireType.isUnicode(kind) ? maxBytes / 2 : maxBytes);
    }

    private static TypedValue sequence(SqlType type, Collation collation, byte @Nullable [] bytes) {
        if (bytes == null || !WireType.isCollated(type.kind())) {
            return new TypedValue(type, bytes);
        }
        return new TypedValue(type, WireType.isUnicode(type.kind()) ? Message.utf16(bytes) : collation.decode(bytes));
    }
}
