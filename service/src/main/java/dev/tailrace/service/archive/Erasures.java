package dev.tailrace.service.archive;

import com.google.protobuf.ByteString;
import dev.tailrace.service.encoding.Messages;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.records.RowKeys;
import dev.tailrace.service.sql.SqlSession;
import dev.tailrace.v1.EraseRowResponse;
import dev.tailrace.v1.TableSchema;
import io.smallrye.mutiny.Uni;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The rows of a table whose history was erased, each up to a time. Only a hash of the key is kept. */
public record Erasures(Map<ByteString, Instant> through) {
    public static final Erasures NONE = new Erasures(Map.of());

    private static final String READ = "SELECT key_hash, erased_through, table_name, table_id, capture_instance"
            + " FROM tailrace.archive_erasures WHERE source = @P1 AND (table_name = @P2 OR table_id = @P3)";
    private static final String SINCE = READ + " AND erased_through >= CAST(@P4 AS datetime2(3))";
    private static final String OF_KEY = READ + " AND key_hash = CAST(@P4 AS binary(16))";
    private static final String OF_ROW =
            " WHERE key_hash = CAST(@P1 AS binary(16)) AND coverage_id = @P2 AND commit_time <= CAST(@P3 AS datetime2(3))";
    private static final String DELETE = "DELETE FROM tailrace.archive" + OF_ROW;
    private static final String DELETE_VALUES = "DELETE FROM tailrace.archive_values" + OF_ROW;
    private static final String RECORD = """
            INSERT INTO tailrace.archive_erasures (source, table_name, table_id, capture_instance, key_hash, erased_through,
              erased_by, removed_changes) VALUES (@P1, @P2, @P3, @P4, @P5, CAST(@P6 AS datetime2(3)), LEFT(@P7, 400), @P8)""";

    /** Those that can hide a change from that time on. */
    public static Uni<Erasures> since(SqlSession sql, RowKeys table, Instant time) {
        return read(sql, SINCE, table, Spans.time(time));
    }

    public static Uni<Erasures> ofKey(SqlSession sql, RowKeys table, ByteString key) {
        return read(sql, OF_KEY, table, key.toByteArray());
    }

    private static Uni<Erasures> read(SqlSession sql, String statement, RowKeys table, Object limit) {
        return sql.query(statement, List.of(table.source(), table.table(), (long) table.tableId(), limit))
                .map(rows -> new Erasures(rows.stream()
                        .filter(row -> table.isOf(row.text(2), row.integer(3), row.text(4)))
                        .collect(Collectors.toMap(
                                row -> ByteString.copyFrom(row.bytes(0)),
                                row -> Spans.time(row, 1),
                                (one, other) -> one.isAfter(other) ? one : other))));
    }

    /**
     * Removes a row's archived changes, under its table's former names too. To be run in a transaction that holds off the
     * archiver, which afterwards leaves out the changes that it has yet to reach.
     */
    public static Uni<EraseRowResponse> erase(
            SqlSession sql, TableSchema schema, RowKeys table, ByteString key, Instant through, String by) {
        return Spans.ofSource(sql, table.source()).chain(tables -> {
            List<Span> spans = tables.values().stream()
                    .flatMap(List::stream)
                    .filter(span -> table.isOf(
                            span.keys().table(),
                            span.keys().tableId(),
                            span.keys().instance()))
                    .toList();
            List<Span> keyed = spans.stream()
                    .filter(span -> span.isKeyedLike(schema, table))
                    .toList();
            return Steps.each(keyed, span -> {
                        List<Object> row = List.of(key.toByteArray(), span.id(), Spans.time(through));
                        return sql.execute(DELETE_VALUES, row).chain(() -> sql.execute(DELETE, row));
                    })
                    .map(counts -> counts.stream().mapToLong(Long::longValue).sum())
                    .call(removed -> sql.execute(
                            RECORD,
                            List.of(
                                    table.source(),
                                    table.table(),
                                    (long) table.tableId(),
                                    table.instance(),
                                    key.toByteArray(),
                                    Spans.time(through),
                                    by,
                                    removed)))
                    .map(removed -> EraseRowResponse.newBuilder()
                            .setRemovedChanges(removed)
                            .setErasedThrough(Messages.timestamp(through))
                            .setUnsearchedSpans(spans.size() - keyed.size())
                            .build());
        });
    }

    public boolean hide(ByteString key, Instant committed) {
        return !committed.isAfter(through.getOrDefault(key, Instant.MIN));
    }
}
