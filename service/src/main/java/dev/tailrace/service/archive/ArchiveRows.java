package dev.tailrace.service.archive;

import com.google.protobuf.ByteString;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.position.Coordinate;
import dev.tailrace.service.position.Cursor;
import dev.tailrace.service.position.PositionFormat;
import dev.tailrace.service.records.Entry;
import dev.tailrace.service.records.ImageJson;
import dev.tailrace.service.records.RowKeys;
import dev.tailrace.service.sql.SqlRow;
import dev.tailrace.service.sql.SqlSession;
import dev.tailrace.v1.Change;
import dev.tailrace.v1.Fragmented;
import dev.tailrace.v1.Operation;
import dev.tailrace.v1.TableSchema;
import dev.tailrace.v1.Value;
import io.smallrye.mutiny.Uni;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The statements on {@code tailrace.archive}. */
public final class ArchiveRows {
    private static final String INSERT = "INSERT INTO tailrace.archive (coverage_id, source, table_name, sequence, lsn,"
            + " commit_time, operation, key_hash, row_key, changed_columns, before_values, after_values) VALUES ";
    private static final int SHARED = 3;
    private static final int PER_ROW = 9;

    /** Statements hold a power of two of rows, so that there are few texts. SQL Server takes 2,100 parameters. */
    private static final int MAX_ROWS = 128;

    private static final int SHORT_TEXT = 4_000;
    private static final List<String> INSERTS = IntStream.iterate(1, rows -> rows <= MAX_ROWS, rows -> 2 * rows)
            .mapToObj(ArchiveRows::insert)
            .toList();

    private static final String IN_RANGE = " FROM tailrace.archive WHERE coverage_id = @P1"
            + " AND sequence > CAST(@P2 AS binary(25)) AND sequence <= CAST(@P3 AS binary(25))";
    private static final String OF_KEY = " AND key_hash = CAST(@P5 AS binary(16))";
    private static final String SIZES =
            "SELECT TOP (@P4) sequence, ISNULL(DATALENGTH(before_values), 0) + ISNULL(DATALENGTH(after_values), 0)";
    private static final String ROWS =
            "SELECT TOP (@P4) sequence, commit_time, operation, changed_columns, before_values, after_values";
    private static final String ORDER = " ORDER BY coverage_id, sequence";
    private static final String KEY_ORDER = " ORDER BY key_hash, coverage_id, sequence";
    private static final String BOUNDS =
            "SELECT MIN(sequence), MAX(sequence) FROM tailrace.archive WHERE coverage_id = @P1"
                    + " AND commit_time >= CAST(@P2 AS datetime2(3)) AND commit_time <= CAST(@P3 AS datetime2(3))";
    private static final String PURGE =
            "DELETE TOP (2000) FROM tailrace.archive WHERE coverage_id = @P1 AND commit_time < CAST(@P2 AS datetime2(3))";

    private static final long PAGE_ROWS = 2_000;
    private static final int PAGE_BYTES = 2 << 20;

    private ArchiveRows() {}

    /**
     * An entry as the table holds it.
     *
     * @param isLong such rows go one at a time, as each mix of long and short parameters would be a statement of its own
     * @param large the values that it refers to, which are among the {@link LargeValues}
     */
    record Prepared(
            ByteString sequence,
            ByteString keyHash,
            Instant committed,
            List<Object> values,
            boolean isLong,
            List<Fragmented> large) {}

    /** The entries have the schema. The columns, if any, are those to keep of an update beside the changed ones. */
    static List<Prepared> prepare(
            List<Entry> entries, TableSchema schema, RowKeys keys, Optional<Set<Integer>> alwaysKept) {
        ImageJson.Writer json = new ImageJson.Writer(schema);
        List<Integer> all = IntStream.range(0, schema.getColumnsCount()).boxed().toList();
        Map<Instant, String> times = new HashMap<>();
        Map<Operation, String> words = new HashMap<>();
        List<Prepared> rows = new ArrayList<>(entries.size());
        for (Entry entry : entries) {
            Change change = entry.change();
            boolean update = change.getOperation() == Operation.OPERATION_UPDATE;
            List<Integer> columns = update && alwaysKept.isPresent()
                    ? all.stream()
                            .filter(column -> alwaysKept.get().contains(column)
                                    || change.getChangedList().contains(column))
                            .toList()
                    : all;
            ByteString hash = keys.hash(entry.key());
            List<Object> values = List.of(
                    change.getSequence().toByteArray(),
                    entry.at().lsn().bytes(),
                    times.computeIfAbsent(entry.committed(), Spans::time),
                    words.computeIfAbsent(change.getOperation(), ArchiveRule::word),
                    hash.toByteArray(),
                    json.image(entry.image(), schema.getKeyList()),
                    update ? json.names(change.getChangedList()) : "",
                    change.getBeforeCount() == 0 ? "" : json.image(change.getBeforeList(), columns),
                    change.getAfterCount() == 0 ? "" : json.image(change.getAfterList(), columns));
            rows.add(new Prepared(
                    change.getSequence(), hash, entry.committed(), values, hasLongText(values), large(entry, columns)));
        }
        return rows;
    }

    private static List<Fragmented> large(Entry entry, List<Integer> columns) {
        List<Fragmented> all = entry.large();
        return all.isEmpty()
                ? List.of()
                : Stream.of(entry.change().getBeforeList(), entry.change().getAfterList())
                        .filter(image -> !image.isEmpty())
                        .flatMap(image -> columns.stream().map(image::get))
                        .map(Value::getFragmented)
                        .filter(all::contains)
                        .distinct()
                        .toList();
    }

    private static boolean hasLongText(List<Object> values) {
        for (Object value : values) {
            if (value instanceof String text && text.length() > SHORT_TEXT) {
                return true;
            }
        }
        return false;
    }

    private static String insert(int rows) {
        return IntStream.range(0, rows)
                .mapToObj(row -> ("(@P1, @P2, @P3, @P%d, @P%d, CAST(@P%d AS datetime2(3)), @P%d, @P%d, @P%d,"
                                + " NULLIF(@P%d, N''), NULLIF(@P%d, N''), NULLIF(@P%d, N''))")
                        .formatted(IntStream.rangeClosed(1, PER_ROW)
                                .mapToObj(n -> SHARED + row * PER_ROW + n)
                                .toArray()))
                .collect(Collectors.joining(", ", INSERT, ""));
    }

    static Uni<Void> insert(SqlSession sql, Span span, List<Prepared> rows) {
        List<List<Prepared>> groups = new ArrayList<>();
        rows.stream().filter(Prepared::isLong).forEach(row -> groups.add(List.of(row)));
        for (List<Prepared> rest = rows.stream().filter(row -> !row.isLong()).toList(); !rest.isEmpty(); ) {
            int size = Integer.highestOneBit(Math.min(MAX_ROWS, rest.size()));
            groups.add(rest.subList(0, size));
            rest = rest.subList(size, rest.size());
        }
        return Steps.each(groups, group -> {
                    List<Object> parameters = new ArrayList<>(
                            List.of(span.id(), span.keys().source(), span.keys().table()));
                    group.forEach(row -> parameters.addAll(row.values()));
                    return sql.execute(INSERTS.get(Integer.numberOfTrailingZeros(group.size())), parameters);
                })
                .chain(() -> Steps.each(
                        rows.stream().filter(row -> !row.large().isEmpty()).toList(),
                        row -> LargeValues.attach(sql, span, row)))
                .replaceWithVoid();
    }

    /** Deletes some of a span's changes from before a time, or then of their large values, and returns how many. */
    static Uni<Long> purge(SqlSession sql, Span span, Instant before) {
        return sql.execute(PURGE, List.of(span.id(), Spans.time(before)))
                .chain(deleted -> deleted > 0 ? Steps.just(deleted) : LargeValues.purge(sql, span, before));
    }

    /** A part of a span: after one coordinate, up to and including another. */
    public record Range(Coordinate after, Coordinate through) {
        /** All that the span held when its row was read. */
        public static Range of(Span span) {
            return new Range(
                    Cursor.ORIGIN.at(),
                    PositionFormat.parse(span.position()).cursor().at());
        }
    }

    /** Narrows a span to the transactions that may lie between two times. */
    public static Uni<Optional<Range>> between(SqlSession sql, Span span, Instant from, Instant until) {
        return sql.query(BOUNDS, List.of(span.id(), Spans.time(from), Spans.time(until)))
                .map(rows -> rows.get(0)
                        .optional(0, byte[].class)
                        .map(first -> new Range(
                                Coordinate.before(Coordinate.ofSequence(first).lsn()),
                                Collections.min(List.of(
                                        Coordinate.ofSequence(rows.get(0).bytes(1)),
                                        Range.of(span).through())))));
    }

    /** The first changes in a range, of one key or of all; none when there are no more. Sizes are read first, to bound the response. */
    public static Uni<List<Entry>> page(SqlSession sql, Span span, Range range, Optional<ByteString> key) {
        String clause = IN_RANGE + (key.isPresent() ? OF_KEY + KEY_ORDER : ORDER);
        BiFunction<String, byte[], Uni<List<SqlRow>>> read = (list, through) -> {
            List<Object> parameters =
                    new ArrayList<>(List.of(span.id(), range.after().sequence(), through, PAGE_ROWS));
            key.ifPresent(hash -> parameters.add(hash.toByteArray()));
            return sql.query(list + clause, parameters);
        };
        return read.apply(SIZES, range.through().sequence()).chain(sizes -> {
            int fitting = 0;
            for (long bytes = 0; fitting < sizes.size() && bytes < PAGE_BYTES; fitting++) {
                bytes += sizes.get(fitting).number(1);
            }
            if (fitting == 0) {
                return Steps.just(List.of());
            }
            // A purge or an erasure in between can take all of these, and others may still follow.
            return read.apply(ROWS, sizes.get(fitting - 1).bytes(0))
                    .chain(rows -> rows.isEmpty()
                            ? page(sql, span, range, key)
                            : Steps.just(rows.stream()
                                    .map(row -> entry(span.schema(), row))
                                    .toList()));
        });
    }

    private static Entry entry(TableSchema schema, SqlRow row) {
        Change.Builder change = Change.newBuilder()
                .setSequence(ByteString.copyFrom(row.bytes(0)))
                .setOperation(ArchiveRule.operation(row.text(2)));
        row.optional(3, String.class).ifPresent(json -> change.addAllChanged(ImageJson.readNames(schema, json)));
        row.optional(4, String.class).ifPresent(json -> change.addAllBefore(ImageJson.read(schema, json)));
        row.optional(5, String.class).ifPresent(json -> change.addAllAfter(ImageJson.read(schema, json)));
        return new Entry(schema, Spans.time(row, 1), change.build());
    }
}
