package dev.tailrace.service.archive;

import com.google.protobuf.ByteString;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.records.Entry;
import dev.tailrace.service.records.EntryReader;
import dev.tailrace.service.records.RowKeys;
import dev.tailrace.service.sql.SqlSession;
import dev.tailrace.v1.Fragmented;
import io.smallrye.mutiny.Uni;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The statements on {@code tailrace.archive_values}, which holds in pieces the values that are too large for their
 * change's row. Pieces come ahead of their change. They wait without a span, until the transaction that stores it.
 */
public final class LargeValues {
    private static final String ADD =
            "INSERT INTO tailrace.archive_values (source, table_name, table_id, value_id, start, data)"
                    + " VALUES (@P1, @P2, @P3, @P4, @P5, @P6)";
    private static final String WAITING =
            " WHERE coverage_id IS NULL AND source = @P1 AND table_name = @P2 AND table_id = @P3";
    private static final String OF_VALUE = WAITING + " AND value_id = @P4";
    private static final String DELETE = "DELETE FROM tailrace.archive_values";
    private static final String SIZE =
            "SELECT ISNULL(SUM(DATALENGTH(data)), 0) FROM tailrace.archive_values" + OF_VALUE;
    private static final String ATTACH =
            "UPDATE tailrace.archive_values SET coverage_id = @P5, sequence = @P6, key_hash = @P7,"
                    + " commit_time = CAST(@P8 AS datetime2(3))" + OF_VALUE;
    private static final String READ = "SELECT data FROM tailrace.archive_values WHERE coverage_id = @P1"
            + " AND sequence = CAST(@P2 AS binary(25)) AND value_id = @P3 AND start = @P4";
    private static final String PURGE =
            "DELETE TOP (50) FROM tailrace.archive_values WHERE coverage_id = @P1 AND commit_time < CAST(@P2 AS datetime2(3))";

    private LargeValues() {}

    static Uni<Void> add(SqlSession sql, RowKeys table, EntryReader.Piece piece) {
        long id = piece.id();
        return (piece.start() == 0 ? sql.execute(DELETE + OF_VALUE, of(table, id)) : Steps.done())
                .chain(() -> sql.execute(
                        ADD, of(table, id, piece.start(), piece.data().toByteArray())))
                .replaceWithVoid();
    }

    /** Gives a change the pieces that wait for it. */
    static Uni<Void> attach(SqlSession sql, Span span, ArchiveRows.Prepared row) {
        return Steps.each(
                        row.large(),
                        value -> sql.query(SIZE, of(span.keys(), (long) value.getId()))
                                .invoke(size -> {
                                    if (size.get(0).number(0) != value.getLength()) {
                                        throw new IllegalStateException(
                                                "tailrace.archive_values lacks part of a value");
                                    }
                                })
                                .chain(() -> sql.execute(
                                        ATTACH,
                                        of(
                                                span.keys(),
                                                (long) value.getId(),
                                                span.id(),
                                                row.sequence().toByteArray(),
                                                row.keyHash().toByteArray(),
                                                Spans.time(row.committed())))))
                .replaceWithVoid();
    }

    /** Deletes the pieces that wait: those of a run that failed, of an erased row, or of a column that is not kept. */
    static Uni<Void> discard(SqlSession sql, RowKeys table) {
        return sql.execute(DELETE + WAITING, of(table)).replaceWithVoid();
    }

    /** Deletes some of a span's pieces from before a time, and returns how many. */
    static Uni<Long> purge(SqlSession sql, Span span, Instant before) {
        return sql.execute(PURGE, List.of(span.id(), Spans.time(before)));
    }

    /** The piece that begins at a byte, unless a purge or an erasure has taken it. */
    public static Uni<Optional<ByteString>> read(SqlSession sql, Span span, Entry entry, Fragmented value, long start) {
        return sql.query(
                        READ,
                        List.of(span.id(), entry.change().getSequence().toByteArray(), (long) value.getId(), start))
                .map(rows -> rows.stream().findFirst().map(row -> ByteString.copyFrom(row.bytes(0))));
    }

    private static List<Object> of(RowKeys table, Object... more) {
        return Stream.concat(Stream.of(table.source(), table.table(), (long) table.tableId()), Stream.of(more))
                .toList();
    }
}
