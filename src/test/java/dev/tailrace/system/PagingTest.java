package dev.tailrace.system;

import static dev.tailrace.system.harness.Changes.ids;
import static dev.tailrace.system.harness.Database.ID_AND_V;
import static dev.tailrace.system.harness.Database.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.client.Change;
import dev.tailrace.client.Start;
import dev.tailrace.system.harness.Collector;
import dev.tailrace.system.harness.Fleet;
import dev.tailrace.system.harness.SqlServer;
import dev.tailrace.system.harness.SystemTest;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Sources whose rate cap makes pages of a few rows. */
class PagingTest extends SystemTest {
    private static final int ROWS_PER_SECOND = 7;

    @AutoClose
    private static final Fleet CAPPED =
            new Fleet(SqlServer::shared, 2, (source, proxy) -> source.set("max-rows-per-second", "" + ROWS_PER_SECOND));

    @Override
    protected Fleet fleet() {
        return CAPPED;
    }

    @Test
    void aShiftOfEveryKeyCrossesPagesOnceEachInCommandOrder() {
        db.create("t", ID_AND_V);
        db.run("INSERT t SELECT n, 0" + numbers(10));
        db.enable("t");
        db.capture("UPDATE t SET id = id + 300");

        Collector subscriber = drain(earliest());

        assertThat(ids(subscriber.changes())).hasSize(20).isEqualTo(db.recordedIds("dbo_t"));
        assertThat(subscriber.batches())
                .filteredOn(batch -> !batch.isHeartbeat())
                .hasSizeGreaterThan(1);
    }

    @Test
    void aSnapshotKeepsToTheCapAndMissesNoHyphenatedKeyBetweenChunks() {
        db.track("t", "code varchar(10) COLLATE SQL_Latin1_General_CP1_CI_AS PRIMARY KEY");
        db.capture("INSERT t SELECT CASE n % 2 WHEN 0 THEN 'a-' ELSE 'A' END + CAST(n AS varchar(2))" + numbers(20));
        long began = System.nanoTime();

        List<Change> copied = copy(from(Start.snapshot())).changes();

        assertThat(Duration.ofNanos(System.nanoTime() - began)).isGreaterThan(Duration.ofSeconds(20 / ROWS_PER_SECOND));
        assertThat(copied).map(Change::key).isEqualTo(db.column("SELECT code FROM t ORDER BY code"));
    }
}
