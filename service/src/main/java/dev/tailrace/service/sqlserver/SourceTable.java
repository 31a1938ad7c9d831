package dev.tailrace.service.sqlserver;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_INVALID_POSITION;
import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import dev.tailrace.service.capture.Page;
import dev.tailrace.service.capture.TableRow;
import dev.tailrace.service.catalog.Column;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.position.Key;
import dev.tailrace.service.sql.SqlRow;
import dev.tailrace.service.sql.SqlSession;
import io.smallrye.mutiny.Uni;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads a source table in key order, for snapshots. Only the server ever compares keys. Each statement has equalities
 * on the first key columns and a range on the next, so that it seeks however the keys are spread.
 */
final class SourceTable {
    private final String from;
    private final List<Integer> keyIndexes;
    private final List<Column> key;
    private final List<Integer> descending;
    private final String keyList;
    private final String order;
    private final SelectList select;
    private final Pager pager;

    SourceTable(Instance instance) {
        // Takes no row-versioned view: a commit that capture has seen must be seen here too.
        from = "FROM " + instance.table().quoted() + " AS t WITH (READCOMMITTEDLOCK)";
        keyIndexes = instance.shape().key();
        key = keyIndexes.stream().map(instance.columns()::get).toList();
        keyList = key.stream().map(SelectList::reference).collect(Collectors.joining(", "));
        descending = instance.shape().descending();
        order = keyIndexes.stream()
                .map(index -> SelectList.reference(instance.columns().get(index))
                        + (descending.contains(index) ? " DESC" : ""))
                .collect(Collectors.joining(", ", " ORDER BY ", ""));
        select = new SelectList(List.of(), instance.columns(), true);
        pager = new Pager(select);
    }

    Uni<Page<TableRow>> page(SqlSession sql, Key after, Page.Size size) {
        return page(sql, after, after.parts().size(), size);
    }

    /** Reads the rows that first differ from the key in its column number {@code depth}, or else in an earlier one. */
    private Uni<Page<TableRow>> page(SqlSession sql, Key after, int depth, Page.Size size) {
        Clause where = clause(after, depth, true);
        return pager.read(sql, new Clause(where.sql() + order, where.parameters()), size)
                .chain(page -> {
                    if (page.rows().isEmpty() && depth > 1) {
                        return page(sql, after, depth - 1, size);
                    }
                    List<TableRow> rows =
                            page.rows().stream().<TableRow>map(Stored::new).toList();
                    return Steps.just(new Page<>(rows, page.more() || depth > 1));
                });
    }

    Clause row(Key at) {
        return clause(at, key.size(), false);
    }

    Uni<Boolean> hasFaultyKeys(SqlSession sql) {
        String nulls = key.stream()
                .map(column -> " OR " + SelectList.reference(column) + " IS NULL")
                .collect(Collectors.joining());
        return sql.query("SELECT TOP (1) 1 " + from + " GROUP BY " + keyList + " HAVING COUNT(*) > 1" + nulls)
                .map(rows -> !rows.isEmpty());
    }

    private Clause clause(Key values, int depth, boolean beyond) {
        if (depth > key.size()) {
            throw new TailraceException(
                    ERROR_REASON_INVALID_POSITION,
                    "The table's key has changed since the position. Snapshot it again.");
        }
        StringBuilder sql = new StringBuilder(from);
        List<Object> parameters = new ArrayList<>();
        for (int i = 0; i < depth; i++) {
            Column column = key.get(i);
            sql.append(i == 0 ? " WHERE " : " AND ")
                    .append(SelectList.reference(column))
                    .append(!beyond || i < depth - 1 ? " = " : descending.contains(keyIndexes.get(i)) ? " < " : " > ")
                    .append(KeyParts.expression(column.type(), "@P" + (i + 1)));
            parameters.add(KeyParts.parameter(column.type(), values.parts().get(i)));
        }
        return new Clause(sql.toString(), parameters);
    }

    private final class Stored implements TableRow {
        private final SqlRow row;

        Stored(SqlRow row) {
            this.row = row;
        }

        @Override
        public @Nullable Object value(int column) {
            return select.value(row, column);
        }

        @Override
        public Key key() {
            List<ByteString> parts = new ArrayList<>(key.size());
            for (int i = 0; i < key.size(); i++) {
                parts.add(KeyParts.of(key.get(i).type(), requireNonNull(value(keyIndexes.get(i)), "NULL in a key")));
            }
            return new Key(parts);
        }
    }
}
