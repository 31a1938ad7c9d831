package dev.tailrace.system.console;

import static dev.tailrace.system.harness.Database.numbers;
import static dev.tailrace.system.harness.Wait.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tailrace.system.harness.Collector;
import dev.tailrace.system.harness.ConsoleApi;
import dev.tailrace.system.harness.SystemTest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The console of a service that has no access control. */
class RoutesTest extends SystemTest {
    private static final int ROUNDS = 22;

    private ConsoleApi api;

    @BeforeEach
    void connect() {
        api = new ConsoleApi(service, "");
    }

    @Test
    void thePageAndItsAnswersAreGuarded() throws IOException {
        assertThat(api.get("/").headers().firstValue("Location")).hasValue("/console");
        for (HttpResponse<String> response : List.of(
                api.get("/console"), api.get("/console/"), api.get("/console/app.js"), api.post("sources", "{}"))) {
            assertThat(response.statusCode()).isEqualTo(200);
            assertThat(response.headers().firstValue("Content-Security-Policy").orElseThrow())
                    .startsWith("default-src 'none'")
                    .doesNotContain("unsafe");
        }
        assertThat(api.post("sources", "{}", "text/plain", HttpResponse.BodyHandlers.ofString())
                        .statusCode())
                .isEqualTo(415);
        assertThat(api.post("sources", " ".repeat(70_000)).statusCode()).isEqualTo(413);
        assertThat(api.post("tables", "{'source':").body()).startsWith("INVALID_REQUEST: The body must be");

        for (String host : List.of("localhost", "LOCALHOST:9000", "127.0.0.1:1", "[::1]:9000")) {
            assertThat(sourcesStatus(host)).as(host).isEqualTo("HTTP/1.1 200");
        }
        for (String host :
                List.of("site.example", "localhost.site.example", "127.0.0.1.site.example:9000", "192.0.2.1")) {
            assertThat(sourcesStatus(host)).as(host).isEqualTo("HTTP/1.1 403");
        }
    }

    private String sourcesStatus(String host) throws IOException {
        try (Socket socket = post(host, "sources", "{}")) {
            return new String(socket.getInputStream().readNBytes(12), UTF_8);
        }
    }

    /** Goes to the service whatever the host header says, and takes in little while it is not read. */
    private Socket post(String host, String route, String json) throws IOException {
        Socket socket = new Socket();
        socket.setReceiveBufferSize(4_096);
        socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), service.port()));
        String request =
                "POST /console/api/%s HTTP/1.1\r\nHost: %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s"
                        .formatted(route, host, json.length(), json.replace('\'', '"'));
        socket.getOutputStream().write(request.getBytes(UTF_8));
        return socket;
    }

    private List<JsonNode> tail() {
        return api.lines(
                "tail", "{'source':'%s','start':{'earliest':{}},'end':{'caughtUp':{}}}".formatted(source.name()));
    }

    @Test
    void numbersAreExactAndLargeValuesAreCut() {
        db.allowLargeValues();
        db.track("t", "id bigint PRIMARY KEY, d decimal(38,10), s nvarchar(max), b varbinary(max), n int");
        db.capture("INSERT INTO t VALUES (9223372036854775807, 1234567890123456789012345678.0123456789,"
                + " REPLICATE(CAST(N'é' AS nvarchar(max)), 1500000),"
                + " CAST(REPLICATE(CAST('a' AS varchar(max)), 3000) AS varbinary(max)), NULL)");

        assertThat(tail().stream().flatMap(line -> line.findValues("after").stream()))
                .map(value -> value.toString().replace('"', '\''))
                .containsExactly(
                        "{'text':'9223372036854775807'}",
                        "{'text':'1234567890123456789012345678.0123456789'}",
                        "{'text':'" + "é".repeat(1_000) + "','characters':1500000}",
                        "{'text':'0x" + "61".repeat(2_000) + "','bytes':3000}",
                        "{'absent':'ABSENT_NULL'}");
    }

    @Test
    void aTailThatIsNotReadWaitsAndShowsAsBehind() throws IOException {
        db.track("t", "id int PRIMARY KEY, v varchar(1000)");
        Collector reading = follow(earliest());
        Socket stalled = closeLater(
                post("localhost", "tail", "{'source':'%s','start':{'earliest':{}}}".formatted(source.name())));
        await("both streams").until(() -> live().size() == 2);

        // JSON takes six characters for each of these, so that the lines outgrow what the sockets can buffer.
        for (int round = 0; round < ROUNDS; round++) {
            reading.awaitThrough(db.capture(
                    "INSERT INTO t SELECT %d + n, REPLICATE(CHAR(1), 1000) %s".formatted(round * 50, numbers(50))));
        }

        assertThat(live().at("/0/sent").asInt()).isBetween(1, (ROUNDS - 1) * 50);
        assertThat(live().at("/0/lagSeconds").asDouble()).isPositive();
        assertThat(live().at("/1/sent").asInt()).isEqualTo(ROUNDS * 50);
        assertThat(tail()).allMatch(line -> line.toString().length() < 300_000);
        db.cleanUp("dbo_t", db.head());
        // Listing the tables has the service read their low-water marks.
        api.answer("tables", "{'source':'%s'}".formatted(source.name()));
        assertThat(live().at("/0/expired").asBoolean()).isTrue();
        assertThat(live().at("/1/expired").asBoolean()).isFalse();
        stalled.close();
        await("the tail to leave").until(() -> live().size() == 1);
    }

    private JsonNode live() {
        return api.answer("subscribers", "{'source':'%s'}".formatted(source.name()))
                .get("live");
    }
}
