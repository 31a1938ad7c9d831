package dev.tailrace.sandbox.types;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.api.SqlType;
import dev.tailrace.sandbox.api.TypedValue;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;

/** How values of a type compare. Types whose values compare alike share one comparator. */
public final class Ordering {
    private static final Comparator<Object> BITS = (a, b) -> Boolean.compare((Boolean) a, (Boolean) b);
    private static final Comparator<Object> INTEGERS = (a, b) -> Long.compare((Long) a, (Long) b);
    private static final Comparator<Object> DECIMALS = (a, b) -> ((BigDecimal) a).compareTo((BigDecimal) b);
    private static final Comparator<Object> FLOATS = Comparator.comparingDouble(a -> ((Number) a).doubleValue() + 0.0);
    private static final Comparator<Object> DATES = Comparator.comparing(a -> (LocalDate) a);
    private static final Comparator<Object> TIMES = Comparator.comparing(a -> (LocalTime) a);
    private static final Comparator<Object> MOMENTS = Comparator.comparing(a -> (LocalDateTime) a);
    private static final Comparator<Object> TICKS = Comparator.comparing(a -> (LocalDateTime) a);
    private static final Comparator<Object> INSTANTS = Comparator.comparing(a -> ((OffsetDateTime) a).toInstant());
    private static final Comparator<Object> BYTES = (a, b) -> bytes((byte[]) a, (byte[]) b);
    private static final Comparator<Object> GUIDS = (a, b) -> guids((UUID) a, (UUID) b);
    private static final Comparator<Object> VARIANTS = (a, b) -> variants((TypedValue) a, (TypedValue) b);
    private static final int[] GUID_BYTES = {10, 11, 12, 13, 14, 15, 8, 9, 6, 7, 4, 5, 0, 1, 2, 3};

    private Ordering() {}

    /** For values that are not null. */
    public static Comparator<Object> of(SqlType type) {
        return switch (type.kind()) {
            case BIT -> BITS;
            case TINYINT, SMALLINT, INT, BIGINT -> INTEGERS;
            case DECIMAL, NUMERIC, MONEY, SMALLMONEY -> DECIMALS;
            case REAL, FLOAT -> FLOATS;
            case DATE -> DATES;
            case TIME -> TIMES;
            case SMALLDATETIME, DATETIME2 -> MOMENTS;
            case DATETIME -> TICKS;
            case DATETIMEOFFSET -> INSTANTS;
            case CHAR, VARCHAR, NCHAR, NVARCHAR -> Collation.of(type).order(Types.unicode(type));
            case BINARY, VARBINARY, TIMESTAMP, HIERARCHYID -> BYTES;
            case UNIQUEIDENTIFIER -> GUIDS;
            case SQL_VARIANT -> VARIANTS;
            case TEXT, NTEXT, IMAGE, XML, GEOGRAPHY, GEOMETRY ->
                throw new SqlError(306, "The " + Types.name(type.kind()) + " data type cannot be compared or sorted.");
        };
    }

    /** Orders rows by their first values, with nulls first. */
    public static Comparator<Object[]> ofRows(List<SqlType> types) {
        return byPosition(
                types.stream().map(type -> Comparator.nullsFirst(of(type))).toList());
    }

    public static Comparator<Object[]> byPosition(List<Comparator<Object>> orders) {
        return (a, b) -> {
            int order = 0;
            for (int i = 0; order == 0 && i < orders.size(); i++) {
                order = orders.get(i).compare(a[i], b[i]);
            }
            return order;
        };
    }

    /** The shorter value counts as padded with zeros. */
    private static int bytes(byte[] a, byte[] b) {
        if (a.length == b.length) {
            return Arrays.compareUnsigned(a, b);
        }
        int length = Math.max(a.length, b.length);
        return Arrays.compareUnsigned(Arrays.copyOf(a, length), Arrays.copyOf(b, length));
    }

    private static int guids(UUID a, UUID b) {
        byte[] left = Binaries.ofGuid(a);
        byte[] right = Binaries.ofGuid(b);
        for (int at : GUID_BYTES) {
            if (left[at] != right[at]) {
                return Byte.compareUnsigned(left[at], right[at]);
            }
        }
        return 0;
    }

    private static int variants(TypedValue a, TypedValue b) {
        int byFamily = rank(a.type()) - rank(b.type());
        if (byFamily != 0) {
            return byFamily;
        }
        SqlType common = Types.common(a.type(), b.type());
        return of(common).compare(Casts.cast(a, common), Casts.cast(b, common));
    }

    private static int rank(SqlType type) {
        return switch (Types.family(type)) {
            case GUID, VARIANT -> 0;
            case BINARY -> 1;
            case TEXT -> 2;
            case INTEGER, EXACT -> 3;
            case APPROXIMATE -> 4;
            case TEMPORAL -> 5;
        };
    }
}
