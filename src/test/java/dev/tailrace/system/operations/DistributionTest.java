package dev.tailrace.system.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.system.harness.Database;
import dev.tailrace.system.harness.Program;
import dev.tailrace.system.harness.ShowLogs;
import dev.tailrace.system.harness.Source;
import dev.tailrace.system.harness.SqlServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Needs a POSIX shell and tar. */
@Tag("external")
@ExtendWith(ShowLogs.class)
class DistributionTest {
    private static final Map<String, String> JAVA = Map.of("JAVA_HOME", System.getProperty("java.home"));

    @Test
    void theArchiveRunsWhereverItIsUnpacked(@TempDir Path folder) throws IOException {
        Path home = Files.createDirectory(folder.resolve("with a space"));
        String archive = run(Program.ROOT.resolve("packaging/archive").toString(), folder.toString())
                .strip();
        run("tar", "-xzf", archive, "-C", home.toString(), "--strip-components=1");
        String link = Files.createSymbolicLink(folder.resolve("tailrace"), home.resolve("bin/tailrace"))
                .toString();

        try (Database db = SqlServer.shared().newDatabase();
                Program service = serve(home, db)) {
            db.track("t");
            db.capture("INSERT t VALUES (1, 42)");
            String server = service.awaitOutput("Listening on: http://(127.0.0.1:\\d+)\\D")
                    .group(1);

            assertThat(run(
                            link,
                            "tail",
                            "--server",
                            server,
                            "--source",
                            "shop",
                            "--from",
                            "earliest",
                            "--until",
                            "caught-up",
                            "--format",
                            "json"))
                    .contains("\"after\":{\"id\":1,\"v\":42}");
            service.terminate();
            service.awaitOutput("stopped in");
        }
    }

    private static Program serve(Path home, Database db) throws IOException {
        Path settings = Files.writeString(home.resolveSibling("tailrace.properties"), """
                quarkus.http.port=0
                tailrace.sources.shop.url=%s
                tailrace.sources.shop.username=%s
                tailrace.sources.shop.password=%s
                tailrace.sources.shop.tls=trust
                """.formatted(
                        Source.url(db.server().host(), db.server().port(), db.name()),
                        SqlServer.READER,
                        SqlServer.READER_PASSWORD));
        return new Program(
                "service",
                List.of(home.resolve("bin/tailrace-service").toString(), "-Dquarkus.config.locations=" + settings),
                JAVA);
    }

    private static String run(String... command) {
        return new Program("shell", List.of(command), JAVA).result();
    }
}
