package dev.tailrace.demo;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/** Starts the sandbox, the service and a workload, and tails the changes. It runs from the project's root. */
public final class Demo {
    private static final String SERVICE = "service/target/quarkus-app/quarkus-run.jar";
    private static final String CLI = "cli/target/tailrace.jar";

    private Demo() {}

    /** The one argument is how many seconds to run, or 0 to run until interrupted. */
    public static void main(String[] arguments) throws IOException, InterruptedException, SQLException {
        long seconds = Long.parseLong(arguments[0]);
        Path folder = Files.createDirectories(Path.of("demo", "target", "run"));
        String certificate = folder.resolve("sandbox.pem").toString();
        String password = "Demo-" + UUID.randomUUID();
        Programs programs = new Programs(folder);

        int sandbox = programs.serve(
                "sandbox",
                "sandbox/target/tailrace-sandbox.jar",
                Map.of(),
                "--port",
                "0",
                "--password",
                password,
                "--certificate-out",
                certificate);
        try (Marina marina = new Marina(sandbox, password)) {
            Map<String, String> settings = Map.of(
                    "QUARKUS_HTTP_PORT",
                    "0",
                    "TAILRACE_SOURCES_DEMO_URL",
                    "sqlserver://localhost:" + sandbox + "/" + Marina.DATABASE,
                    "TAILRACE_SOURCES_DEMO_USERNAME",
                    Marina.READER,
                    "TAILRACE_SOURCES_DEMO_PASSWORD",
                    password,
                    "TAILRACE_SOURCES_DEMO_TLS_CA",
                    certificate);
            String server = "localhost:" + programs.serve("service", SERVICE, settings);
            introduce(server, sandbox, password);

            Process tail = programs.show(CLI, "tail", "--server", server, "--source", "demo", "--from", "earliest");
            Instant end = seconds == 0 ? Instant.MAX : Instant.now().plusSeconds(seconds);
            while (Instant.now().isBefore(end)) {
                marina.step();
                if (tail.waitFor(1, TimeUnit.SECONDS)) {
                    System.exit(tail.exitValue());
                }
            }
        }
    }

    private static void introduce(String server, int sandbox, String password) {
        System.out.printf("""

                Tailrace is tailing a sandbox that stands in for SQL Server. Ctrl-C stops everything.

                Watch it in the console:
                  http://%2$s/console

                Attach another subscriber, from another terminal:
                  java -jar %1$s tail --server %2$s --source demo --table Boat --from snapshot --format json

                Change the data yourself, with any SQL Server client:
                  server localhost,%3$d   database %4$s   login sa   password %5$s

                Point the service at a real server that has CDC on (see docs/setup.md):
                  TAILRACE_SOURCES_MAIN_URL=sqlserver://HOST:1433/DATABASE \\
                  TAILRACE_SOURCES_MAIN_USERNAME=LOGIN TAILRACE_SOURCES_MAIN_PASSWORD=PASSWORD \\
                  java -jar %6$s

                """, CLI, server, sandbox, Marina.DATABASE, password, SERVICE);
    }
}
