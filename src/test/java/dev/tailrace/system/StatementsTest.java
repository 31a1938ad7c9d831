package dev.tailrace.system;

import static dev.tailrace.system.harness.Changes.ids;
import static dev.tailrace.system.harness.Changes.range;
import static dev.tailrace.system.harness.Database.literal;
import static dev.tailrace.system.harness.Database.numbers;
import static dev.tailrace.system.harness.Wait.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.client.End;
import dev.tailrace.client.Start;
import dev.tailrace.system.harness.Collector;
import dev.tailrace.system.harness.Fleet;
import dev.tailrace.system.harness.SandboxOnly;
import dev.tailrace.system.harness.Source;
import dev.tailrace.system.harness.SqlServer;
import dev.tailrace.system.harness.SystemTest;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the service asks of a server that has no other clients, with polls as frequent as they can be. */
@SandboxOnly
class StatementsTest extends SystemTest {
    private static final int ROWS = 5_000;
    private static final String HANDLES =
            "ISNULL((SELECT handles FROM sandbox.prepared_handles AS p WHERE p.session_id = dm_exec_sessions.session_id), 0)";

    private static SqlServer server;
    private static Fleet watched;

    @BeforeAll
    static void start() {
        server = SqlServer.sandbox();
        watched = new Fleet(
                () -> server, 8, (source, proxy) -> source.through(proxy).set("active-poll-interval", "1ms"));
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
    void theNumbersOfStatementTextsAndPreparedHandlesStopGrowing() {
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
        // A connection holds at most one handle for each text that it has run.
        int texts = Set.copyOf(early).size();
        assertThat(db.serviceSessions(HANDLES))
                .map(Integer::valueOf)
                .allMatch(handles -> handles <= texts)
                .anyMatch(handles -> handles > 0 || Source.JDBC);
    }

    @ParameterizedTest
    @ValueSource(ints = {1205, 40613})
    void deadlocksAndTransientErrorsInAPollAreRiddenOut(int error) {
        db.track("t");
        db.capture("INSERT t VALUES (1, 0)");
        Collector live = follow(earliest()).awaitCaughtUp();

        failStatements(error, "", 0);
        service.process().awaitOutput("'" + source.name() + "'.*\\(error " + error + "\\)");
        stopFailing();

        assertThat(ids(live.awaitThrough(db.capture("INSERT t VALUES (2, 0)")))).containsExactly(1, 2);
        assertNeverEnded(live);
    }

    @ParameterizedTest
    @ValueSource(ints = {1205, 40613})
    void deadlocksAndTransientErrorsAfterATransactionsFirstPageAreRiddenOut(int error) {
        assertRidesOut(error, "__$operation", Start.earliest());
    }

    @ParameterizedTest
    @ValueSource(ints = {1205, 40613})
    void deadlocksAndTransientErrorsAfterASnapshotsFirstChunkAreRiddenOut(int error) {
        assertRidesOut(error, "FROM [dbo].[t]", Start.snapshot());
    }

    /** Reads more rows than one statement returns, while all but the first of those statements fail for a time. */
    private void assertRidesOut(int error, String containing, Start start) {
        db.track("t", "id int PRIMARY KEY, filler char(1000)");
        db.capture("INSERT t SELECT n, 'x'" + numbers(ROWS));
        db.startCapture();
        failStatements(error, containing, 1);

        Collector reader = follow(from(start).until(End.caughtUp()));
        reader.awaitBatch("the error", batch -> batch.status().problem().contains("(error " + error + ")"));
        assertThat(reader.changes()).hasSizeLessThan(ROWS);
        stopFailing();

        assertThat(ids(reader.awaitEnd().changes())).isEqualTo(range(1, ROWS));
        assertNeverEnded(reader);
    }

    private static void failStatements(int error, String containing, int skip) {
        server.master()
                .run("EXEC sandbox.fail_next 'tailrace', %d, 1000000, %s, %d"
                        .formatted(error, literal(containing), skip));
    }

    @AfterEach
    void stopFailing() {
        server.master().run("EXEC sandbox.fail_next 'tailrace', 0, 0");
    }

    /** The client itself may give up on a call, if the machine stalls for three heartbeats. */
    private static void assertNeverEnded(Collector subscriber) {
        assertThat(subscriber.interruptions()).allMatch(cause -> cause.detail().contains("nothing arrived"));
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
