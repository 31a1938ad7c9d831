package dev.tailrace.service.archive;

import com.google.protobuf.ByteString;
import dev.tailrace.service.records.RowKeys;
import dev.tailrace.service.sql.SqlSession;
import io.smallrye.mutiny.Uni;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The rows whose history was erased, each up to a time. Only a hash of the key is kept. */
public record Erasures(Map<ByteString, Instant> through) {
    public static final Erasures NONE = new Erasures(Map.of());

    private static final String READ = "SELECT key_hash, MAX(erased_through) FROM tailrace.archive_erasures"
            + " WHERE source = @P1 AND table_name = @P2 AND erased_through >= CAST(@P3 AS datetime2(3)) GROUP BY key_hash";
    private static final String DELETE =
            "DELETE FROM tailrace.archive WHERE key_hash = CAST(@P1 AS binary(16)) AND commit_time <= CAST(@P2 AS datetime2(3))";
    private static final String RECORD =
            "INSERT INTO tailrace.archive_erasures (source, table_name, key_hash, erased_through,"
                    + " erased_by, removed_changes) VALUES (@P1, @P2, @P3, CAST(@P4 AS datetime2(3)), @P5, @P6)";

    /** Those that can hide a change from that time on. */
    public static Uni<Erasures> since(SqlSession sql, RowKeys table, Instant time) {
        List<String> parameters = new ArrayList<>(Spans.identity(table));
        parameters.add(Spans.time(time));
        return sql.query(READ, parameters)
                .map(rows -> new Erasures(rows.stream()
                        .collect(Collectors.toMap(
                                row -> ByteString.copyFrom(row.bytes(0)), row -> Spans.time(row, 1)))));
    }

    /** Returns how many archived changes it removed. The archiver leaves out those that it has yet to reach. */
    public static Uni<Long> erase(SqlSession sql, RowKeys table, ByteString key, Instant through, String by) {
        List<String> names = Spans.identity(table);
        return sql.inTransaction(() -> Spans.lock(sql, table)
                .chain(() -> sql.execute(DELETE, List.of(key.toByteArray(), Spans.time(through))))
                .call(removed -> sql.execute(
                        RECORD,
                        List.of(names.get(0), names.get(1), key.toByteArray(), Spans.time(through), by, removed))));
    }

    public boolean hide(ByteString key, Instant committed) {
        return !committed.isAfter(through.getOrDefault(key, Instant.MIN));
    }
}
