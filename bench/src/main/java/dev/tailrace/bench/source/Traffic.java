package dev.tailrace.bench.source;

import dev.tailrace.bench.tally.Receipt;
import dev.tailrace.bench.tally.Sum;
import dev.tailrace.bench.tally.Tally;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Inserts that were written at a steady rate.
 *
 * @param visible when each transaction reached the change table, as {@link Tally#now}
 * @param rate the changes a second that were achieved
 */
public record Traffic(Sum written, List<Long> visible, double rate) {
    public static final int PER_TRANSACTION = 10;

    /** Writes for about this long, and longer if the source cannot keep up. */
    public static Traffic write(Database database, int changesPerSecond, int seconds) throws SQLException {
        long interval = TimeUnit.SECONDS.toNanos(PER_TRANSACTION) / changesPerSecond;
        long start = System.nanoTime();
        Sum written = Sum.ZERO;
        List<Long> visible = new ArrayList<>();
        while (written.events() < (long) changesPerSecond * seconds) {
            written = written.plus(database.insert(PER_TRANSACTION, PER_TRANSACTION, 1));
            visible.add(Tally.now());
            LockSupport.parkNanos(start + visible.size() * interval - System.nanoTime());
        }
        return new Traffic(written, visible, written.events() * 1e9 / (System.nanoTime() - start));
    }

    /** Milliseconds until the last change of each transaction arrived. The receipts must sample exactly those. */
    public DoubleStream delays(List<Receipt> receipts) {
        return receipts.stream()
                .flatMapToDouble(receipt -> IntStream.range(0, visible.size())
                        .mapToDouble(i -> (receipt.arrivals().get(i) - visible.get(i)) / 1e3));
    }
}
