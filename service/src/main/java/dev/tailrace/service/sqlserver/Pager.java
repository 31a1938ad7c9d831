package dev.tailrace.service.sqlserver;

import dev.tailrace.service.capture.Page;
import dev.tailrace.service.sql.SqlRow;
import dev.tailrace.service.sql.SqlSession;
import io.smallrye.mutiny.Uni;
import java.util.List;

/**
 * Reads pages of one table that are bounded in bytes, since a driver buffers a whole response. Where the declared types
 * bound a useful number of rows, or few rows are expected, that bound is enough. Otherwise the rows are measured first.
 */
final class Pager {
    /** How far a page of unusually large rows may exceed its size. */
    private static final int OVERSHOOT = 4;

    private static final int ENOUGH_ROWS = 1_000;
    private static final int SAMPLES = 16;

    private final SelectList select;
    private final String columns;
    private final String measure;
    private long typicalBytes;
    private int recentRows;

    Pager(SelectList select) {
        this.select = select;
        columns = select.sql();
        measure = select.measure();
        typicalBytes = Math.min(select.worstBytes(), 1_024);
    }

    /** The clause must order the rows. */
    Uni<Page<SqlRow>> read(SqlSession sql, Clause clause, Page.Size size) {
        long wanted = Math.max(1, Math.min(size.rows(), size.bytes() / typicalBytes));
        long safe = Math.max(1, (long) OVERSHOOT * size.bytes() / select.worstBytes());
        if (safe >= Math.min(wanted, ENOUGH_ROWS) || 2L * recentRows < safe) {
            return fetch(sql, clause, Math.min(wanted, safe));
        }
        return top(sql, measure, clause, wanted).chain(sizes -> {
            int fitting = 0;
            for (long bytes = 0; fitting < sizes.size() && bytes < size.bytes(); fitting++) {
                bytes += sizes.get(fitting).number(0);
            }
            // Asking for one more than there were shows that the page is the last.
            return fetch(sql, clause, Math.min(wanted, fitting == sizes.size() ? fitting + 1 : fitting));
        });
    }

    private Uni<Page<SqlRow>> fetch(SqlSession sql, Clause clause, long limit) {
        return top(sql, columns, clause, limit).map(rows -> {
            recentRows = Math.max(rows.size(), recentRows / 2);
            if (!rows.isEmpty()) {
                typicalBytes = typicalBytes(rows);
            }
            return new Page<>(rows, rows.size() == limit);
        });
    }

    private static Uni<List<SqlRow>> top(SqlSession sql, String list, Clause clause, long limit) {
        return sql.query(
                "SELECT TOP (" + clause.next(0) + ") " + list + " " + clause.sql(), clause.parametersAnd(limit));
    }

    private static long typicalBytes(List<SqlRow> rows) {
        int samples = Math.min(SAMPLES, rows.size());
        long bytes = 0;
        for (int i = 0; i < samples; i++) {
            for (Object value : rows.get(i * rows.size() / samples).from(0)) {
                bytes += 8 + (value instanceof byte[] binary ? binary.length : 0);
            }
        }
        return bytes / samples;
    }
}
