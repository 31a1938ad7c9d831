package dev.tailrace.service.simulation;

import dev.tailrace.service.catalog.ColumnType;
import java.util.List;

/** The kinds of table. Column doc is nvarchar(max), memo is ntext, and the others are int. */
enum Design {
    NARROW(List.of("id", "v", "doc")),
    /** Its masks take two bytes. */
    WIDE(List.of("id", "v", "a", "b", "c", "doc", "memo", "d", "e", "f", "g")),
    /** Its key comes from a setting, so an update of it is recorded as any other update. */
    HEAP(List.of("id", "v", "doc"));

    /** How the names of added columns begin. They stay NULL. */
    static final String ADDED = "added";

    @SuppressWarnings("ImmutableEnumChecker")
    final List<String> columns;

    Design(List<String> columns) {
        this.columns = columns;
    }

    static ColumnType type(String column) {
        return switch (column) {
            case "doc" -> new ColumnType("nvarchar", ColumnType.LARGE, 0, 0, "");
            case "memo" -> new ColumnType("ntext", 16, 0, 0, "");
            default -> new ColumnType("int", 4, 10, 0, "");
        };
    }
}
