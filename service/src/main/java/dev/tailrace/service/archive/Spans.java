package dev.tailrace.service.archive;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.records.ImageJson;
import dev.tailrace.service.records.RowKeys;
import dev.tailrace.service.sql.SqlRow;
import dev.tailrace.service.sql.SqlSession;
import dev.tailrace.v1.TableSchema;
import io.smallrye.mutiny.Uni;
import io.vertx.core.json.JsonArray;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The statements on {@code tailrace.archive_coverage}. */
public final class Spans {
    private static final String OF_SOURCE = " WHERE source = @P1";
    private static final String OF_TABLE = OF_SOURCE + " AND table_name = @P2";
    private static final String READ =
            "SELECT id, source, table_name, key_collations, table_schema, operations, only_changed,"
                    + " from_lsn, from_time, to_lsn, to_time, position, gap_before, purged, table_id, left_out_columns"
                    + " FROM tailrace.archive_coverage";
    private static final String NEXT_ID = "UPDATE tailrace.archive_counter SET last_id = last_id + 1";
    private static final String LAST_ID = "SELECT last_id FROM tailrace.archive_counter";
    private static final String ADD = """
            INSERT INTO tailrace.archive_coverage (id, source, table_name, key_collations, table_schema, column_names,
              operations, only_changed, from_lsn, from_time, to_lsn, to_time, position, gap_before, table_id, purged,
              left_out_columns)
            VALUES (@P1, @P2, @P3, @P4, @P5, @P6, @P7, @P8, @P9, CAST(@P10 AS datetime2(3)), @P9,
              CAST(@P10 AS datetime2(3)), @P11, @P12, @P13, 0, @P14)""";
    private static final String ADVANCE =
            "UPDATE tailrace.archive_coverage SET to_lsn = @P2, to_time = CAST(@P3 AS datetime2(3)), position = @P4 WHERE id = @P1";
    private static final String RAISE =
            "UPDATE tailrace.archive_coverage SET purged = 1, from_time = CAST(@P2 AS datetime2(3)) WHERE id = @P1";
    private static final String REMOVE = "DELETE FROM tailrace.archive_coverage WHERE id = @P1";

    private static final DateTimeFormatter UTC = DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private Spans() {}

    /** The spans of each table, oldest first. */
    public static Uni<Map<String, List<Span>>> ofSource(SqlSession sql, String source) {
        return sql.query(READ + OF_SOURCE + " ORDER BY id", List.of(source.toLowerCase(Locale.ROOT)))
                .map(rows -> rows.stream()
                        .map(Spans::span)
                        .collect(
                                Collectors.groupingBy(span -> span.keys().table(), TreeMap::new, Collectors.toList())));
    }

    public static Uni<List<Span>> ofTable(SqlSession sql, RowKeys table) {
        return sql.query(READ + OF_TABLE + " ORDER BY id", List.of(table.source(), table.table()))
                .map(rows -> rows.stream()
                        .map(Spans::span)
                        // The state database may ignore case where the source does not.
                        .filter(span -> span.keys().table().equals(table.table()))
                        .toList());
    }

    /** Opens an empty span. To be run in a transaction. */
    static Uni<Span> open(
            SqlSession sql,
            RowKeys keys,
            TableSchema schema,
            List<String> leftOut,
            ArchiveRule rule,
            Span.Mark at,
            String position,
            String gap) {
        return sql.execute(NEXT_ID, List.of())
                .chain(() -> sql.query(LAST_ID))
                .map(rows -> new Span(
                        rows.get(0).number(0),
                        keys,
                        schema,
                        leftOut,
                        rule.operations(),
                        rule.onlyChanged(),
                        at,
                        at,
                        position,
                        gap,
                        false))
                .call(span -> sql.execute(
                        ADD,
                        List.of(
                                span.id(),
                                keys.source(),
                                keys.table(),
                                String.join(",", keys.collations()),
                                schema.toByteArray(),
                                new ImageJson.Writer(schema)
                                        .names(IntStream.range(0, schema.getColumnsCount())
                                                .boxed()
                                                .toList()),
                                rule.operations().stream()
                                        .map(ArchiveRule::word)
                                        .collect(Collectors.joining(",")),
                                rule.onlyChanged() ? 1L : 0L,
                                at.lsn().bytes(),
                                time(at.time()),
                                position,
                                gap,
                                (long) keys.tableId(),
                                new JsonArray(leftOut).encode())));
    }

    static Uni<Long> advance(SqlSession sql, Span span) {
        return sql.execute(
                ADVANCE,
                List.of(span.id(), span.to().lsn().bytes(), time(span.to().time()), span.position()));
    }

    static Uni<Long> raise(SqlSession sql, Span span, Instant from) {
        return sql.execute(RAISE, List.of(span.id(), time(from)));
    }

    static Uni<Long> remove(SqlSession sql, Span span) {
        return sql.execute(REMOVE, List.of(span.id()));
    }

    static String time(Instant time) {
        return UTC.format(time);
    }

    static Instant time(SqlRow row, int column) {
        return row.get(column, LocalDateTime.class).toInstant(ZoneOffset.UTC);
    }

    private static Span span(SqlRow row) {
        try {
            TableSchema schema = TableSchema.parseFrom(row.bytes(4));
            List<String> collations =
                    schema.getKeyCount() == 0 ? List.of() : List.of(row.text(3).split(",", -1));
            return new Span(
                    row.number(0),
                    new RowKeys(row.text(1), row.text(2), row.integer(14), schema.getCaptureInstance(), collations),
                    schema,
                    new JsonArray(row.text(15)).stream().map(String::valueOf).toList(),
                    Arrays.stream(row.text(5).split(","))
                            .map(ArchiveRule::operation)
                            .toList(),
                    row.flag(6),
                    new Span.Mark(Lsn.of(row.bytes(7)), time(row, 8)),
                    new Span.Mark(Lsn.of(row.bytes(9)), time(row, 10)),
                    row.text(11),
                    row.text(12),
                    row.flag(13));
        } catch (InvalidProtocolBufferException damaged) {
            throw new IllegalStateException("tailrace.archive_coverage holds a damaged schema", damaged);
        }
    }
}
