package dev.tailrace.client;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Set;
import java.util.stream.Stream;

/** The kinds of value, each with the class that {@link Row#get(int)} returns for it. */
public enum ValueType {
    BOOLEAN(Boolean.class, "bit"),
    INTEGER(Long.class, "tinyint", "smallint", "int", "bigint"),
    REAL(Float.class, "real"),
    DOUBLE(Double.class, "float"),
    DECIMAL(BigDecimal.class, "decimal", "numeric", "money", "smallmoney"),
    TEXT(String.class, "char", "varchar", "text", "nchar", "nvarchar", "ntext", "xml"),
    BINARY(byte[].class, "binary", "varbinary", "image", "hierarchyid", "geography", "geometry"),
    DATE(LocalDate.class, "date"),
    TIME(LocalTime.class, "time"),
    DATE_TIME(LocalDateTime.class, "smalldatetime", "datetime", "datetime2"),
    DATE_TIME_OFFSET(OffsetDateTime.class, "datetimeoffset"),
    UUID(java.util.UUID.class, "uniqueidentifier"),
    VARIANT(Variant.class, "sql_variant"),
    /** A SQL type that this version of the SDK does not know. */
    OTHER(Object.class);

    private final Class<?> javaClass;

    @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable.
    private final Set<String> sqlTypes;

    ValueType(Class<?> javaClass, String... sqlTypes) {
        this.javaClass = javaClass;
        this.sqlTypes = Set.of(sqlTypes);
    }

    /** Returns the kind of a base type such as {@code nvarchar}. */
    public static ValueType of(String sqlType) {
        return Stream.of(values())
                .filter(kind -> kind.sqlTypes.contains(sqlType))
                .findFirst()
                .orElse(OTHER);
    }

    public Class<?> javaClass() {
        return javaClass;
    }
}
