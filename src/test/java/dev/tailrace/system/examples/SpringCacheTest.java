package dev.tailrace.system.examples;

import static dev.tailrace.system.harness.Wait.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.system.harness.Program;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.Test;

class SpringCacheTest extends ExampleTest {
    private final HttpClient http = HttpClient.newHttpClient();
    private String port;

    @Test
    void theCacheFollowsItsTableAndStopsAfterTheWebServer() throws Exception {
        Program cache = example("spring-cache", "--server.port=0", "--tailrace.endpoints=" + service.endpoint());
        port = cache.awaitOutput("Tomcat started on port (\\d+) ").group(1);

        await("the snapshot").until(() -> get(1).statusCode() != 503);
        assertThat(get(1).body()).isEqualTo("{\"id\":1,\"name\":\"Tern\",\"price\":10.5000}");

        db.run(
                "INSERT INTO Boat (Id, Name, Price) VALUES (2, 'Skua', 1)",
                "UPDATE Boat SET Price = 2",
                "DELETE FROM Boat WHERE Id = 1");
        await("the delete").until(() -> get(1).statusCode() == 404);
        assertThat(get(2).body()).isEqualTo("{\"id\":2,\"name\":\"Skua\",\"price\":2.0000}");

        ProcessHandle.of(cache.pid()).orElseThrow().destroy();
        cache.awaitExit();
        assertThat(cache.log())
                .containsSubsequence("Graceful shutdown complete", "has stopped following")
                .doesNotContain("ERROR");
    }

    private HttpResponse<String> get(int id) throws Exception {
        URI address = URI.create("http://127.0.0.1:" + port + "/boats/" + id);
        return http.send(HttpRequest.newBuilder(address).build(), HttpResponse.BodyHandlers.ofString());
    }
}
