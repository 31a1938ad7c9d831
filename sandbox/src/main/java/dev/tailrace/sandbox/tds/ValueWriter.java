package dev.tailrace.sandbox.tds;

import dev.tailrace.sandbox.api.SqlType;
import dev.tailrace.sandbox.api.SqlType.Kind;
import dev.tailrace.sandbox.api.TypedValue;
import dev.tailrace.sandbox.tds.WireType.Framing;
import dev.tailrace.sandbox.types.Collation;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Writes the description and the values of one column or output parameter. */
final class ValueWriter {
    private static final int MAX_SIZED_BYTES = 8000;
    private static final int UNLIMITED = 0xFFFF;
    private static final int TEXT_POINTER_BYTES = 16;
    private static final byte[] TEXT_POINTER_AND_TIMESTAMP = new byte[TEXT_POINTER_BYTES + 8];
    private static final int ROWVERSION_USER_TYPE = 0x50;
    private static final int NULLABLE = 0x01;

    private final PacketWriter out;
    private final SqlType type;
    private final WireType wire;
    private final Collation collation;
    private final boolean unicode;
    private final int width;
    private final Framing framing;

    ValueWriter(PacketWriter out, SqlType type) {
        this.out = out;
        this.type = type;
        wire = WireType.of(type.kind());
        collation = Collation.of(type);
        unicode = WireType.isUnicode(type.kind());
        width = wire.framing() == Framing.SIZED ? declaredBytes() : WireType.width(type);
        framing = width == UNLIMITED ? Framing.CHUNKED : wire.framing();
    }

    private int declaredBytes() {
        if (type.kind() == Kind.TIMESTAMP) {
            return 8;
        }
        long bytes = Math.max(type.length(), 1L) * (unicode ? 2 : 1);
        return type.length() == SqlType.MAX || bytes > MAX_SIZED_BYTES ? UNLIMITED : (int) bytes;
    }

    void describe() {
        out.u32(type.kind() == Kind.TIMESTAMP ? ROWVERSION_USER_TYPE : 0)
                .u16(NULLABLE)
                .u8(wire.token());
        switch (type.kind()) {
            case DATE -> {}
            case TIME, DATETIME2, DATETIMEOFFSET -> out.u8(type.scale());
            case DECIMAL, NUMERIC -> out.u8(17).u8(type.precision()).u8(type.scale());
            case CHAR, VARCHAR, NCHAR, NVARCHAR, BINARY, VARBINARY, TIMESTAMP -> {
                out.u16(width);
                writeCollation();
            }
            case TEXT, NTEXT, IMAGE -> {
                out.u32(unicode ? Integer.MAX_VALUE - 1 : Integer.MAX_VALUE);
                writeCollation();
                out.u8(1).text(""); // The table's name, in one part.
            }
            case XML -> out.u8(0); // No schema collection.
            case HIERARCHYID -> describeClrType(892, "SqlHierarchyId");
            case GEOGRAPHY -> describeClrType(UNLIMITED, "SqlGeography");
            case GEOMETRY -> describeClrType(UNLIMITED, "SqlGeometry");
            case SQL_VARIANT -> out.u32(8009);
            default -> out.u8(width);
        }
    }

    private void describeClrType(int maxBytes, String className) {
        out.u16(maxBytes)
                .shortText("master")
                .shortText("sys")
                .shortText(type.kind().name().toLowerCase(Locale.ROOT));
        out.text("Microsoft.SqlServer.Types." + className + ", Microsoft.SqlServer.Types");
    }

    private void writeCollation() {
        if (WireType.isCollated(type.kind())) {
            out.number(WireCollation.of(type), WireCollation.BYTES);
        }
    }

    void write(@Nullable Object value) {
        if (value == null) {
            writeNull();
        } else if (framing == Framing.SCALAR) {
            Scalars.write(out.u8(width), type, width, value);
        } else if (framing == Framing.VARIANT) {
            var content = (TypedValue) value;
            if (content.value() == null) {
                writeNull();
            } else {
                new ValueWriter(out, content.type()).writeAsVariant(content.value());
            }
        } else {
            writeSequence(encode(value));
        }
    }

    private void writeNull() {
        switch (framing) {
            case SCALAR, POINTER -> out.u8(0);
            case SIZED -> out.u16(-1);
            case CHUNKED -> out.number(-1, 8);
            case VARIANT -> out.u32(0);
        }
    }

    private void writeSequence(Object content) {
        int length = length(content);
        switch (framing) {
            case SIZED -> out.u16(length);
            case POINTER ->
                out.u8(TEXT_POINTER_BYTES).bytes(TEXT_POINTER_AND_TIMESTAMP).u32(length);
            default -> out.number(length, 8).u32(length);
        }
        writeContent(content);
        if (framing == Framing.CHUNKED && length > 0) {
            out.u32(0);
        }
    }

    private void writeAsVariant(Object value) {
        if (framing != Framing.SCALAR) {
            Object content = encode(value);
            startVariant(WireType.isCollated(type.kind()) ? WireCollation.BYTES + 2 : 2, length(content));
            writeCollation();
            out.u16(Math.min(width, MAX_SIZED_BYTES));
            writeContent(content);
            return;
        }
        switch (type.kind()) {
            case DECIMAL, NUMERIC -> startVariant(2, width).u8(type.precision()).u8(type.scale());
            case TIME, DATETIME2, DATETIMEOFFSET -> startVariant(1, width).u8(type.scale());
            default -> startVariant(0, width);
        }
        Scalars.write(out, type, width, value);
    }

    private PacketWriter startVariant(int propertyBytes, int valueBytes) {
        return out.u32(2L + propertyBytes + valueBytes).u8(wire.exactToken()).u8(propertyBytes);
    }

    /** Returns bytes, or a string whose characters can be copied straight into the packet. */
    private Object encode(Object value) {
        if (!unicode && value instanceof String text) {
            for (int i = 0; i < text.length(); i++) {
                if (text.charAt(i) > 0x7F) {
                    return collation.encode(text);
                }
            }
        }
        return value;
    }

    private int length(Object content) {
        return content instanceof String text ? text.length() * (unicode ? 2 : 1) : ((byte[]) content).length;
    }

    private void writeContent(Object content) {
        if (content instanceof byte[] bytes) {
            out.bytes(bytes);
        } else if (unicode) {
            out.utf16((String) content);
        } else {
            out.ascii((String) content);
        }
    }
}
