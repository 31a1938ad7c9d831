package dev.tailrace.client;

/** One change to one row. */
public sealed interface Change permits Insert, Update, Delete, Read {
    Operation operation();

    /** Returns the newest image: the before image of a delete, and the after image of any other change. */
    Row row();

    Origin origin();

    default TableSchema schema() {
        return row().schema();
    }

    /** Returns the table's qualified name, such as {@code dbo.Boat}. */
    default String table() {
        return schema().qualifiedName();
    }

    /** Returns the {@link Row#key} of the newest image. */
    default String key() {
        return row().key();
    }

    /** Returns the position that resumes just after this change. */
    default Position position() {
        return origin().position();
    }

    default Sequence sequence() {
        return origin().sequence();
    }

    default Transaction transaction() {
        return origin().transaction();
    }
}
