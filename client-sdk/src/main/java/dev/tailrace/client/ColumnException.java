package dev.tailrace.client;

/** A column is missing, has no value, or cannot be read as the type asked for. The message holds no row values. */
public final class ColumnException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public ColumnException(TableSchema table, String column, String problem) {
        super("Column %s of %s %s.".formatted(column, table.qualifiedName(), problem));
    }
}
