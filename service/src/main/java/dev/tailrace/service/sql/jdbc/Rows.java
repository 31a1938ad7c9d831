package dev.tailrace.service.sql.jdbc;

import dev.tailrace.service.sql.SqlRow;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Copies a result into {@link SqlRow}s. The classes of {@code java.sql} would bring in the JVM's zone and calendar. */
final class Rows {
    private interface Getter {
        @Nullable
        Object get(ResultSet result, int column) throws SQLException;
    }

    private Rows() {}

    static List<SqlRow> read(ResultSet result) throws SQLException {
        ResultSetMetaData columns = result.getMetaData();
        Getter[] getters = new Getter[columns.getColumnCount()];
        for (int i = 0; i < getters.length; i++) {
            getters[i] = getter(columns.getColumnTypeName(i + 1));
        }
        List<SqlRow> rows = new ArrayList<>();
        while (result.next()) {
            @Nullable Object[] values = new Object[getters.length];
            for (int i = 0; i < values.length; i++) {
                values[i] = getters[i].get(result, i + 1);
            }
            rows.add(new SqlRow(values));
        }
        return rows;
    }

    private static Getter getter(String type) {
        return switch (type) {
            case "date" -> as(LocalDate.class);
            case "time" -> as(LocalTime.class);
            case "datetime", "datetime2", "smalldatetime" -> as(LocalDateTime.class);
            case "datetimeoffset" -> as(OffsetDateTime.class);
            case "uniqueidentifier" -> as(UUID.class);
            default -> ResultSet::getObject;
        };
    }

    private static Getter as(Class<?> type) {
        return (result, column) -> result.getObject(column, type);
    }
}
