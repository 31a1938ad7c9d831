package dev.tailrace.system;

import static dev.tailrace.system.harness.Changes.ids;
import static dev.tailrace.system.harness.Changes.range;
import static dev.tailrace.system.harness.Wait.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.client.Start;
import dev.tailrace.system.harness.Collector;
import dev.tailrace.system.harness.Fleet;
import dev.tailrace.system.harness.SandboxOnly;
import dev.tailrace.system.harness.SqlServer;
import dev.tailrace.system.harness.SystemTest;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the service asks of a server that has no other clients, with polls as frequent as they can be. */
@SandboxOnly
class StatementsTest extends SystemTest {
    private static SqlServer server;
    private static Fleet watched;

    @BeforeAll
    static void start() {
        server = SqlServer.sandbox();
        watched = new Fleet(
                () -> server, 4, (source, proxy) -> source.through(proxy).set("active-poll-interval", "1ms"));
    }

    @AfterAll
    static void stop() {
        watched.close();
        server.close();
    }

    @Override
    protected Fleet fleet() {
        return watched;
    }

    @Test
    void oneInsertAmongThreeHundredTablesCostsAFewStatements() {
        range(1, 300).forEach(n -> db.track("t" + n));
        db.capture();
        Collector live = follow(from(Start.now())).awaitCaughtUp();
        network.delay(Duration.ofMillis(20));
        int before = server.statements().size();

        assertThat(ids(live.awaitThrough(db.capture("INSERT t150 VALUES (1, 0)"))))
                .containsExactly(1);

        assertThat(statementsFrom(before))
                .filteredOn(sql -> sql.contains("_CT]"))
                .hasSizeBetween(1, 10)
                .filteredOn(sql -> sql.contains("__$operation"))
                .allMatch(sql -> sql.contains("dbo_t150_CT"));
    }

    @Test
    void theNumberOfStatementTextsStopsGrowing() {
        range(1, 10).forEach(n -> db.track("t" + n, "v int"));
        db.capture();
        Collector live = follow(from(Start.now())).awaitCaughtUp();
        Random random = new Random(26);
        writeToVaryingTables(live, random);
        List<String> early = server.statements();

        writeToVaryingTables(live, random);
        await("a thousand more statements")
                .until(() -> statementsFrom(early.size()).size() >= 1_000);

        assertThat(Set.copyOf(statementsFrom(early.size()))).isSubsetOf(Set.copyOf(early));
    }

    @ParameterizedTest
    @ValueSource(ints = {1205, 40613})
    void deadlocksAndTransientErrorsAreRiddenOut(int error) {
        db.track("t");
        db.capture("INSERT t VALUES (1, 0)");
        Collector live = follow(earliest()).awaitCaughtUp();
        String reported = "'" + source.name() + "'.*\\(error " + error + "\\)";

        db.run("EXEC sandbox.fail_next 'tailrace', " + error + ", 3");
        service.process().awaitOutput(reported);

        assertThat(ids(live.awaitThrough(db.capture("INSERT t VALUES (2, 0)")))).containsExactly(1, 2);
        assertThat(live.interruptions()).isEmpty();
    }

    private void writeToVaryingTables(Collector live, Random random) {
        for (int round = 0; round < 40; round++) {
            db.commit(random.ints(4, 1, 11)
                    .mapToObj(n -> "INSERT t" + n + " VALUES (0)")
                    .toArray(String[]::new));
            live.awaitThrough(db.capture());
        }
    }

    private static List<String> statementsFrom(int first) {
        return server.statements().stream().skip(first).toList();
    }
}
