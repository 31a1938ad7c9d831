package dev.tailrace.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tailrace.client.Lsn;
import dev.tailrace.system.harness.Json;
import dev.tailrace.system.harness.Program;
import dev.tailrace.system.harness.SystemTest;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A client that knows only what the service tells it by reflection. */
@Tag("external")
class GrpcurlTest extends SystemTest {
    @Test
    void listsDescribesAndChecksHealth() {
        assertThat(grpcurl(service.endpoint(), "list").lines())
                .contains("tailrace.v1.TailraceService", "grpc.health.v1.Health");
        assertThat(grpcurl(service.endpoint(), "describe", "tailrace.v1.TailraceService"))
                .contains("rpc Subscribe", "stream .tailrace.v1.SubscribeResponse");
        assertThat(grpcurl(service.endpoint(), "grpc.health.v1.Health/Check")).contains("\"SERVING\"");
    }

    @Test
    void subscribes() {
        db.track("t");
        Lsn lsn = db.capture("INSERT t VALUES (1, 7)");
        String request = "{\"source\": \"%s\", \"start\": {\"earliest\": {}}, \"end\": {\"caught_up\": {}}}"
                .formatted(source.name());

        List<JsonNode> messages =
                Json.lines(grpcurl("-d", request, service.endpoint(), "tailrace.v1.TailraceService/Subscribe"));

        assertThat(messages.get(0).has("started")).isTrue();
        assertThat(messages)
                .map(message -> message.at("/batch/transactions/0"))
                .filteredOn(JsonNode::isObject)
                .singleElement()
                .satisfies(transaction -> {
                    assertThat(transaction.get("lsn").asText()).isEqualTo(lsn.text());
                    assertThat(transaction.at("/changes/0/after/1/integer").asText())
                            .isEqualTo("7");
                });
    }

    private String grpcurl(String... arguments) {
        List<String> command = Stream.concat(Stream.of("grpcurl", "-plaintext"), Stream.of(arguments))
                .toList();
        return closeLater(new Program("grpcurl", command, Map.of())).result();
    }
}
