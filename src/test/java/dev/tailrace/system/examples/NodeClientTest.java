package dev.tailrace.system.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.system.harness.Json;
import dev.tailrace.system.harness.Program;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class NodeClientTest extends ExampleTest {
    private static final String EXAMPLE = "examples/node-client/";

    @Test
    void aClientMadeFromTheProtoFilesAloneStreamsAndResumes() throws Exception {
        for (String part : List.of(
                "proto/src/main/proto", EXAMPLE + "package.json", EXAMPLE + "package-lock.json", EXAMPLE + "tail.js")) {
            copy(part);
        }
        build(List.of("npm", "ci", "--prefix", EXAMPLE, "--ignore-scripts", "--no-audit", "--prefer-offline"));

        Program first = tail("shop");
        first.awaitOutput("Tern.*\\n");
        assertThat(first.out()).isEqualTo("""
                {"op":"insert","table":"dbo.Boat","row":{"Id":"1","Name":"Tern","Price":"10.5000","Sold":null}}
                """);
        // The checkpoint that follows one batch is written before the next is printed.
        db.run("UPDATE Boat SET Name = 'Skua'");
        first.awaitOutput("Skua");
        first.kill();

        db.run(
                "INSERT INTO Boat VALUES (2, REPLICATE(CAST(N'é' AS nvarchar(max)), 1500000), 1, 1)",
                "DELETE FROM Boat WHERE Id = 1");
        Program second = tail("shop");
        second.awaitOutput("delete.*\\n");
        List<String> names = Json.lines(second.out()).stream()
                .map(line -> line.at("/row/Name").asText())
                .toList();
        assertThat(names.contains("é".repeat(1_500_000)))
                .as("the large value arrives whole")
                .isTrue();
        assertThat(names.contains("Tern")).as("the first change is repeated").isFalse();

        Program refused = tail("absent");
        assertThat(refused.awaitExit()).isEqualTo(1);
        assertThat(refused.err()).contains("NOT_FOUND");
    }

    private Program tail(String source) {
        return closeLater(new Program(
                "node",
                List.of(
                        "node",
                        work.resolve(EXAMPLE + "tail.js").toString(),
                        service.endpoint(),
                        source,
                        work.resolve(source + ".checkpoint").toString()),
                Map.of()));
    }
}
