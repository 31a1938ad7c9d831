package dev.tailrace.bench.reader;

import dev.tailrace.bench.tally.Image;
import dev.tailrace.bench.tally.Job;
import dev.tailrace.bench.tally.Reader;
import dev.tailrace.bench.tally.Tally;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.mssqlclient.MSSQLConnectOptions;
import io.vertx.mssqlclient.MSSQLConnection;
import io.vertx.sqlclient.PreparedQuery;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.Tuple;
import java.util.HexFormat;

/** The floor: the service's driver pages through a change table of inserts, and does nothing with the rows. */
public final class DriverReader extends Reader {
    private static final int PAGE_ROWS = 5_000;
    private static final int LEADING_COLUMNS = 5;

    private final Vertx vertx = Vertx.vertx();

    public static void main(String[] arguments) {
        new DriverReader().serve();
    }

    /** Pages begin after a commit, so the size of a transaction must divide that of a page. */
    @Override
    protected AutoCloseable start(Job job) {
        var options = new MSSQLConnectOptions()
                .setHost(job.get("host"))
                .setPort(Integer.parseInt(job.get("port")))
                .setUser(job.get("user"))
                .setPassword(job.get("password"))
                .setDatabase(job.get("database"))
                .setPacketSize(32_767);
        Tally tally = newTally(job);
        Buffer start = Buffer.buffer(HexFormat.of().parseHex(job.get("after").substring(2)));
        String page = """
            SELECT TOP (%d) [__$start_lsn], [__$command_id], [__$seqval], [__$operation], [__$update_mask], %s
            FROM cdc.dbo_Orders_CT WHERE [__$start_lsn] > CAST(@P1 AS binary(10))
            ORDER BY [__$start_lsn], [__$command_id], [__$seqval], [__$operation]""".formatted(PAGE_ROWS, job.get("columns"));
        var connection = MSSQLConnection.connect(vertx, options);
        connection
                .compose(open -> open.prepare(page))
                .onSuccess(statement -> read(statement.query(), start, tally))
                .onFailure(Reader::fail);
        return () -> connection.result().close();
    }

    private void read(PreparedQuery<RowSet<Row>> page, Buffer after, Tally tally) {
        page.execute(Tuple.of(after)).onFailure(Reader::fail).onSuccess(rows -> {
            Buffer last = after;
            for (Row row : rows) {
                last = row.getBuffer(0);
            }
            if (rows.size() == PAGE_ROWS) {
                read(page, last, tally);
            }
            uncharged(() -> rows.forEach(row -> tally.add(
                    row.getLong(LEADING_COLUMNS),
                    Image.INSERTED.hash(
                            row.size() - LEADING_COLUMNS, column -> row.getValue(LEADING_COLUMNS + column)))));
        });
    }
}
