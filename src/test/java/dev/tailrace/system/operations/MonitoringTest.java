package dev.tailrace.system.operations;

import static dev.tailrace.system.harness.Wait.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tailrace.client.Batch;
import dev.tailrace.client.Start;
import dev.tailrace.client.SubscriptionRequest;
import dev.tailrace.system.harness.Collector;
import dev.tailrace.system.harness.Database;
import dev.tailrace.system.harness.FaultyProxy;
import dev.tailrace.system.harness.Json;
import dev.tailrace.system.harness.Program;
import dev.tailrace.system.harness.SandboxOnly;
import dev.tailrace.system.harness.Service;
import dev.tailrace.system.harness.ShowLogs;
import dev.tailrace.system.harness.Source;
import dev.tailrace.system.harness.SqlServer;
import dev.tailrace.v1.CreateSubscriptionRequest;
import dev.tailrace.v1.NamedSubscriptionServiceGrpc;
import dev.tailrace.v1.TailraceServiceGrpc;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One service, whose source {@code down} can never be read. It has a sandbox to itself, whose clock is moved. */
@SandboxOnly
@ExtendWith(ShowLogs.class)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class MonitoringTest {
    private static final double HOUR = Duration.ofHours(1).toSeconds();
    private static final double SLACK = Duration.ofMinutes(10).toSeconds();
    private static SqlServer server;
    private static Database busy;
    private static Database slow;
    private static FaultyProxy network;
    private static Service service;
    private static Http http;

    @BeforeAll
    static void start() {
        server = SqlServer.sandbox();
        busy = server.newDatabase();
        busy.track("t");
        slow = server.newDatabase();
        slow.track("t", "id int PRIMARY KEY, v varchar(8000)");
        slow.capture();
        Database kept = server.newDatabase();
        kept.track("t");
        kept.capture();
        Database state = server.newDatabaseWithoutCdc();
        state.run("ALTER ROLE db_owner ADD MEMBER " + SqlServer.READER);
        network = new FaultyProxy(server);
        network.refuse();
        service = Service.of(
                        new Source("busy", busy).through(network).set("stall-after", "1s"),
                        new Source("slow", slow)
                                .through(network)
                                .set("retention", "5h")
                                .set("stall-after", "1s"),
                        new Source("kept", kept).through(network).set("retention", "100h"),
                        new Source("down", busy).set("password", "wrong"))
                .set("tailrace.state.url", Source.url(server.host(), server.port(), state.name()))
                .set("tailrace.state.username", SqlServer.READER)
                .set("tailrace.state.password", SqlServer.READER_PASSWORD)
                .set("tailrace.state.tls", "trust")
                .set("tailrace.archive.rules.all.source", "kept")
                .set("tailrace.archive.rules.all.tables", "*")
                .set("tailrace.lease-duration", "2s")
                .set("quarkus.log.console.json.enabled", "true")
                .set("quarkus.shutdown.timeout", "100ms")
                .start();
        http = new Http(service);
        isAliveButUnreadyUntilASourceAcceptsItsLogin();
        NamedSubscriptionServiceGrpc.newBlockingStub(service.stub().getChannel())
                .createSubscription(CreateSubscriptionRequest.newBuilder()
                        .setName("away")
                        .setSource("slow")
                        .setStart(dev.tailrace.v1.Start.newBuilder()
                                .setAfterLsn(slow.head().toString()))
                        .build());
    }

    private static void isAliveButUnreadyUntilASourceAcceptsItsLogin() {
        assertThat(http.get("/q/health/live").statusCode()).isEqualTo(200);
        assertThat(readiness()).containsOnly(false);
        network.heal();
        awaitUp(1);
    }

    private static List<Boolean> readiness() {
        return List.of(
                http.isReady(),
                GrpcHealth.isServing(service, ""),
                GrpcHealth.isServing(service, TailraceServiceGrpc.SERVICE_NAME));
    }

    private static void awaitUp(double up) {
        await("source_up to be " + up)
                .until(() -> metric("source_up", "slow") == up && metric("source_up", "busy") == up);
    }

    @AfterAll
    static void stop() {
        // A subscriber that reads nothing is still connected. It must not keep the process alive.
        service.process().terminate();
        service.process().awaitOutput("stopped in");
        service.close();
        network.close();
        server.close();
    }

    @Test
    void failedSourcesShowInMetricsAndLeaveTheReplicaReady() {
        network.refuse();
        awaitUp(0);

        assertThat(metric("source_up", "down")).isZero();
        assertThat(metric("statement_failures_total", "down")).isPositive();
        assertThat(metric("delivery_lag_seconds", "slow")).isNaN();
        assertThat(readiness()).containsOnly(true);
        assertThat(http.get("/q/health/live").statusCode()).isEqualTo(200);
        network.heal();
        awaitUp(1);
    }

    @Test
    void countsOneReadForSeveralSubscribers() {
        busy.capture();
        SubscriptionRequest request = SubscriptionRequest.of("busy", Start.after(busy.head()));
        try (Collector one = new Collector(service.client(), request).awaitCaughtUp();
                Collector two = new Collector(service.client(), request).awaitCaughtUp()) {
            // Only a stream that has had to wait at the head counts as live, and so shares the live read.
            List.of(one, two).forEach(each -> each.awaitNextBatch("a heartbeat", Batch::isHeartbeat));
            busy.capture("INSERT t VALUES (1, 1), (2, 2), (3, 3)");
            one.awaitChanges(3);
            two.awaitChanges(3);

            assertThat(metric("source_subscribers", "busy")).isEqualTo(2);
            assertThat(metric("changes_read_total", "busy")).isEqualTo(3);
            assertThat(metric("changes_sent_total", "busy")).isEqualTo(6);
            assertThat(metric("cache_misses_total", "busy"))
                    .isPositive()
                    .isLessThan(metric("cache_requests_total", "busy"));
            assertThat(metric("cache_bytes", "busy")).isPositive();
            assertThat(metric("sent_bytes_total", "busy")).isPositive();
            assertThat(metric("statements_total", "busy")).isPositive();
            assertThat(metric("delivery_lag_seconds", "busy")).isZero();
            assertThat(metric("retention_headroom_seconds", "busy")).isEqualTo(72 * HOUR);
        }
    }

    /** Last, since the stream that it stalls takes up the whole window of the plain stub's connection. */
    @Test
    @Order(Integer.MAX_VALUE)
    void measuresHowFarCaptureAndSubscribersAreBehind() {
        dev.tailrace.v1.Start start = dev.tailrace.v1.Start.newBuilder()
                .setAfterLsn(slow.head().toString())
                .build();
        slow.capture("INSERT t SELECT n, REPLICATE('x', 8000)" + Database.numbers(600));
        var stalled = service.stub()
                .subscribe(dev.tailrace.v1.SubscribeRequest.newBuilder()
                        .setSource("slow")
                        .setStart(start)
                        .build());
        assertThat(stalled.next().hasStarted()).isTrue();

        // The second checkup from here began after the scan, so the scan is not taken for one of two hours later.
        for (int checkup = 0; checkup < 2; checkup++) {
            double before = metric("capture_lag_seconds", "slow");
            await("a checkup").until(() -> metric("capture_lag_seconds", "slow") != before);
        }
        LocalDateTime later = LocalDateTime.now(ZoneOffset.UTC).plusHours(2).withNano(0);
        server.master().run("EXEC sandbox.set_clock '" + DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(later) + "'");
        awaitNear("capture_lag_seconds", 2 * HOUR);
        await("capture to count as stalled").until(() -> metric("capture_stalled", "slow") == 1);

        slow.capture("INSERT t VALUES (0, '')");
        awaitNear("capture_lag_seconds", 0);
        awaitNear("delivery_lag_seconds", 2 * HOUR);
        awaitNear("retention_headroom_seconds", 3 * HOUR);
        String away = "{source=\"slow\",subscription=\"away\"}";
        Map<String, Double> all = http.metrics();
        assertThat(all.get("tailrace_subscription_lag_seconds" + away)).isCloseTo(2 * HOUR, within(SLACK));
        assertThat(all.get("tailrace_subscription_retention_headroom_seconds" + away))
                .isCloseTo(3 * HOUR, within(SLACK));
    }

    @ParameterizedTest
    @ValueSource(strings = {"k8s/monitoring/alerts.yaml", "k8s/monitoring/dashboard.json", "docs/operations.md"})
    void namesOnlyMetricsThatExist(String file) throws IOException {
        List<String> named = namesIn(file);
        await("the metrics of " + file)
                .untilAsserted(() -> assertThat(named)
                        .isNotEmpty()
                        .isSubsetOf(names(String.join(" ", http.metrics().keySet()))));
    }

    @Test
    void anArchiveThatKeepsUpHasTheWholeRetentionLeft() {
        await("the archive's headroom")
                .untilAsserted(() -> assertThat(http.metrics()
                                .get("tailrace_archive_retention_headroom_seconds{source=\"kept\",table=\"dbo.t\"}"))
                        .isCloseTo(100 * HOUR, within(SLACK)));
    }

    @Test
    void theManualListsEveryMetric() throws IOException {
        assertThat(names(String.join(" ", http.metrics().keySet())))
                .filteredOn(name -> name.startsWith("tailrace_"))
                .isSubsetOf(namesIn("docs/operations.md"));
    }

    @Test
    void logsOneJsonObjectALine() {
        String written = service.process().out();
        String log = written.substring(0, written.lastIndexOf('\n') + 1);

        assertThat(Json.lines(log))
                .hasSize((int) log.lines().count())
                .anyMatch(line -> line.path("level").asText().equals("WARN")
                        && line.path("message").asText().startsWith("Cannot read source 'down'"));
    }

    private static List<String> namesIn(String file) throws IOException {
        return names(Files.readString(Program.ROOT.resolve(file)));
    }

    private static List<String> names(String text) {
        return Pattern.compile("\\b(tailrace|jvm|process)_\\w+")
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .toList();
    }

    private static void awaitNear(String name, double seconds) {
        await(name).untilAsserted(() -> assertThat(metric(name, "slow")).isCloseTo(seconds, within(SLACK)));
    }

    private static double metric(String name, String source) {
        return http.metrics().get("tailrace_" + name + "{source=\"" + source + "\"}");
    }
}
