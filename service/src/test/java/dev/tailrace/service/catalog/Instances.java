package dev.tailrace.service.catalog;

import dev.tailrace.service.position.Lsn;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Capture instances for tests. */
public final class Instances {
    private Instances() {}

    /** Each column is "name type" or "name type computed". The first is the key. */
    public static Instance of(String... columns) {
        List<Column> parsed = new ArrayList<>();
        for (String column : columns) {
            boolean computed = column.endsWith(" computed");
            String declared = column.replace(" computed", "");
            String type = declared.substring(declared.lastIndexOf(' ') + 1);
            parsed.add(new Column(
                    declared.substring(0, declared.lastIndexOf(' ')),
                    parsed.size() + 1,
                    new ColumnType(
                            type.replace("(max)", ""),
                            type.endsWith("(max)") ? ColumnType.LARGE : 100,
                            38,
                            type.equals("decimal") ? 4 : 0,
                            ""),
                    true,
                    computed,
                    false,
                    computed ? Lsn.ZERO : Lsn.MAX,
                    Optional.empty()));
        }
        Shape shape = new Shape(parsed, List.of(0), List.of(), true, List.of("Extra"), false, false);
        return new Instance(1, 2, "dbo_Boat", 3, new TableName("dbo", "Boat"), shape, Optional.empty());
    }
}
