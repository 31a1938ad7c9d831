package dev.tailrace.system.archive;

import static dev.tailrace.system.harness.Wait.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.client.Lsn;
import dev.tailrace.system.harness.Database;
import dev.tailrace.system.harness.Program;
import dev.tailrace.system.harness.Service;
import dev.tailrace.system.harness.ShowLogs;
import dev.tailrace.system.harness.Source;
import dev.tailrace.system.harness.SqlServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Two replicas share the archiving, and the one that has it is killed. {@code -Dtailrace.kills=N} asks for more kills. */
@ExtendWith(ShowLogs.class)
class ArchiveKillsTest {
    private static final int KILLS = Integer.getInteger("tailrace.kills", 2);
    private static final long SEED = Long.getLong("tailrace.seed", 1);
    private static final List<String> TABLES = List.of("a", "b");

    private final Random random = new Random(SEED);
    private final Archive archive = new Archive(SqlServer.shared());
    private final List<Program> replicas = new ArrayList<>();
    private final List<Workload> workloads = TABLES.stream().map(Workload::new).toList();

    @AutoClose
    private final Database db = SqlServer.shared().newDatabase();

    /** Writes to one table, and keeps a ledger of that in the archive's own words. */
    private final class Workload {
        final String table;
        final List<String> ledger = new ArrayList<>();
        private int first = 1;
        private int next = 1;
        private int version;

        Workload(String table) {
            this.table = table;
        }

        void write() {
            int added = 1 + random.nextInt(300);
            int kept = Math.max(first, next - random.nextInt(50));
            db.commit(
                    "DELETE %s WHERE id < %d".formatted(table, kept),
                    "UPDATE %s SET v = v + 1".formatted(table),
                    "INSERT %s SELECT n + %d, %d".formatted(table, next - 1, version + 1) + Database.numbers(added));
            IntStream.range(first, kept).forEach(id -> ledger.add("delete" + image(id, version)));
            IntStream.range(kept, next)
                    .forEach(id -> ledger.add("update" + image(id, version) + image(id, version + 1)));
            IntStream.range(next, next + added).forEach(id -> ledger.add("insert" + image(id, version + 1)));
            first = kept;
            next += added;
            version++;
        }

        private static String image(int id, int v) {
            return "{\"id\":%d,\"v\":%d}".formatted(id, v);
        }
    }

    @AfterEach
    void stop() {
        replicas.forEach(Program::kill);
        archive.state.close();
    }

    @Test
    void theArchiveEqualsTheLedgerAfterCleanupsAndKills() {
        TABLES.forEach(db::track);
        Service.Builder settings = archive.service(List.of(new Source("s", db)), "all.source=s", "all.tables=*")
                .set("tailrace.lease-duration", "2s");
        replicas.add(settings.launch());
        for (int kill = 0; kill < KILLS; kill++) {
            replicas.add(settings.launch());
            awaitArchived(write(1));
            Program holder = await("a replica to hold the lease")
                    .until(
                            () -> replicas.stream()
                                    .filter(ArchiveKillsTest::isArchiving)
                                    .findFirst(),
                            Optional::isPresent)
                    .orElseThrow();
            write(4);
            db.run("WAITFOR DELAY '00:00:00.%03d'".formatted(random.nextInt(300)));
            holder.kill();
            replicas.remove(holder);
            write(1);
            // No further than the archive has got, or there would rightly be a gap.
            TABLES.forEach(
                    table -> db.cleanUp("dbo_" + table, archive.reach(table).orElseThrow()));
        }
        awaitArchived(write(1));

        for (Workload workload : workloads) {
            assertThat(db.recordedIds("dbo_" + workload.table)).hasSizeLessThan(workload.ledger.size());
            await("the last transaction")
                    .until(() -> archive.column("1", workload.table).size() >= workload.ledger.size());
            assertThat(archive.column("CONCAT(operation, before_values, after_values)", workload.table))
                    .as("seed %d", SEED)
                    .isEqualTo(workload.ledger);
        }
        assertThat(archive.state.column("SELECT gap_before FROM tailrace.archive_coverage"))
                .containsExactly("", "");
    }

    private Lsn write(int rounds) {
        IntStream.range(0, rounds).forEach(round -> workloads.forEach(Workload::write));
        return db.capture();
    }

    private void awaitArchived(Lsn head) {
        TABLES.forEach(table -> archive.awaitReach(table, head));
    }

    private static boolean isArchiving(Program replica) {
        String log = replica.log();
        return log.lastIndexOf("This replica archives") > log.lastIndexOf("This replica no longer archives");
    }
}
