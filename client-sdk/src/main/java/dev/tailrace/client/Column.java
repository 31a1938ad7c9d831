package dev.tailrace.client;

/**
 * A column of a table's changes.
 *
 * @param type the base type in lower case, without length, such as {@code nvarchar}
 * @param length of text and binary types, as declared; -1 for the large types
 * @param scale digits after the point, of decimal and temporal types
 * @param computed CDC records no values for it
 * @param dropped it was dropped from the table; earlier changes still have its values
 * @param problem why it cannot be read; empty when it can
 */
public record Column(
        String name,
        String type,
        int length,
        int precision,
        int scale,
        boolean nullable,
        boolean computed,
        boolean dropped,
        String problem) {
    public ValueType valueType() {
        return ValueType.of(type);
    }

    /** Returns the type as T-SQL declares it, such as {@code decimal(10,2)}. */
    public String declaredType() {
        return switch (type) {
            case "char", "varchar", "nchar", "nvarchar", "binary", "varbinary" ->
                type + "(" + (length < 0 ? "max" : length) + ")";
            case "decimal", "numeric" -> type + "(" + precision + "," + scale + ")";
            case "time", "datetime2", "datetimeoffset" -> type + "(" + scale + ")";
            default -> type;
        };
    }
}
