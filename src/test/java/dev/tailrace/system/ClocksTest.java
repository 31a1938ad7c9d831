package dev.tailrace.system;

import static dev.tailrace.system.harness.Changes.ids;
import static dev.tailrace.system.harness.Changes.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.tailrace.client.Change;
import dev.tailrace.client.End;
import dev.tailrace.client.Lsn;
import dev.tailrace.client.Position;
import dev.tailrace.client.Start;
import dev.tailrace.client.SubscriptionRequest;
import dev.tailrace.system.harness.Collector;
import dev.tailrace.system.harness.Database;
import dev.tailrace.system.harness.SandboxOnly;
import dev.tailrace.system.harness.Service;
import dev.tailrace.system.harness.ShowLogs;
import dev.tailrace.system.harness.Source;
import dev.tailrace.system.harness.SqlServer;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Servers in Berlin, whose clocks the tests move, and a service in Los Angeles. */
@SandboxOnly
@ExtendWith(ShowLogs.class)
class ClocksTest {
    private static final Map<String, Database> DATABASES = new HashMap<>();

    @AutoClose
    private static SqlServer berlin;

    @AutoClose
    private static SqlServer berlin2019;

    @AutoClose
    private static Service service;

    @BeforeAll
    static void start() {
        berlin = SqlServer.sandbox("--time-zone", "Europe/Berlin", "--redirect-port", "0");
        berlin2019 = SqlServer.sandbox("--time-zone", "Europe/Berlin", "--version", "2019");
        service = Service.of(
                        source("autumn", berlin),
                        source("quiet", berlin),
                        source("redirected", berlin).at(berlin.host(), berlin.redirectPort()),
                        source("unset", berlin2019),
                        source("set", berlin2019).set("time-zone", "W. Europe Standard Time"),
                        source("wrong", berlin2019).set("time-zone", "UTC"))
                .set("user.timezone", "America/Los_Angeles")
                .start();
    }

    @Test
    void commitTimesAreRightInstantsAcrossTheEndOfDaylightSaving() {
        Database db = DATABASES.get("autumn");
        // The clock goes back at 01:00 UTC, so it shows 02:30 twice.
        List<Instant> moments = Stream.of("27T23:30", "28T00:30", "28T00:57", "28T01:02", "28T01:30", "28T02:30")
                .map(time -> Instant.parse("2040-10-" + time + ":00Z"))
                .toList();
        setClock(moments.get(0));
        db.track("t", "id int PRIMARY KEY, local datetime2(0)");
        db.capture();
        Collector live = new Collector(service.client(), SubscriptionRequest.of("autumn", Start.earliest()));
        live.awaitCaughtUp();
        for (int id = 0; id < moments.size(); id++) {
            setClock(moments.get(id));
            live.awaitThrough(db.capture("INSERT t VALUES (" + id + ", '2040-10-28T02:30:00')"));
        }
        live.close();

        assertThat(ids(live.changes())).isEqualTo(range(0, 5));
        assertThat(live.changes()).allSatisfy(change -> {
            assertCommittedAround(change, moments.get(change.row().getInt("id")));
            assertThat(change.row().format("local")).isEqualTo("2040-10-28T02:30:00");
        });
        assertThat(ids(drain("autumn", Start.at(Instant.parse("2040-10-28T00:10:00Z")))
                        .changes()))
                .isEqualTo(range(1, 5));
        assertThat(ids(drain("autumn", Start.at(Instant.parse("2040-10-28T01:10:00Z")))
                        .changes()))
                .isEqualTo(range(4, 5));
    }

    @Test
    void theNewestHeartbeatOfAQuietDatabaseOutlivesCleanup() {
        Database db = DATABASES.get("quiet");
        db.track("t");
        Lsn busy = db.capture("INSERT t VALUES (1, 0)");
        setClock(db.now().plus(Duration.ofMinutes(6)));
        Lsn idle = db.capture();
        assertThat(idle).isGreaterThan(busy);
        Position saved = drain("quiet", Start.earliest()).position();

        db.cleanUp("dbo_t", idle);
        db.capture("INSERT t VALUES (2, 0)");

        assertThat(ids(drain("quiet", Start.after(saved)).changes())).containsExactly(2);
    }

    @Test
    void aLoginRedirectIsFollowed() {
        DATABASES.get("redirected").track("t");
        DATABASES.get("redirected").capture("INSERT t VALUES (1, 0)");

        assertThat(ids(drain("redirected", Start.earliest()).changes())).containsExactly(1);
    }

    @Test
    void aServerThatCannotNameItsZoneTakesItFromASettingThatFitsItsClock() {
        Database db = DATABASES.get("set");
        db.track("t");
        db.capture("INSERT t VALUES (1, 0)");

        assertCommittedAround(drain("set", Start.earliest()).changes().get(0), db.now());
        assertThatThrownBy(() -> service.client().listTables("unset"))
                .hasMessageContainingAll("SOURCE_MISCONFIGURED", "tailrace.sources.unset.time-zone");
        assertThatThrownBy(() -> service.client().listTables("wrong"))
                .hasMessageContainingAll("SOURCE_MISCONFIGURED", "does not fit");
    }

    private static Source source(String name, SqlServer server) {
        DATABASES.put(name, server.newDatabase());
        return new Source(name, DATABASES.get(name));
    }

    private static void setClock(Instant time) {
        berlin.master().run("EXEC sandbox.set_clock '" + time.toString().replace("Z", "") + "'");
    }

    private static Collector drain(String source, Start start) {
        return new Collector(
                        service.client(), SubscriptionRequest.of(source, start).until(End.caughtUp()))
                .awaitEnd();
    }

    private static void assertCommittedAround(Change change, Instant time) {
        assertThat(change.transaction().commitTime()).isCloseTo(time, within(10, ChronoUnit.MINUTES));
    }
}
