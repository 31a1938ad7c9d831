package dev.tailrace.bench.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tailrace.bench.process.Jvm;
import dev.tailrace.bench.process.Workspace;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The source: a sandbox that the benchmark starts, or a SQL Server that it is given. */
public final class Server implements AutoCloseable {
    private final String host;
    private final int port;
    private final String user;
    private final String password;
    private final @Nullable Sandbox sandbox;

    private record Sandbox(Jvm process, Path statementLog) {}

    private Server(String host, int port, String user, String password, @Nullable Sandbox sandbox) {
        this.host = host;
        this.port = port;
        this.user = user;
        this.password = password;
        this.sandbox = sandbox;
    }

    public static Server sandbox(List<String> options) throws IOException, InterruptedException {
        String password = "B-" + UUID.randomUUID();
        Path log = Workspace.file("statements.jsonl");
        Jvm process = Jvm.server(
                "sandbox",
                Stream.concat(Stream.of("-Xms2g", "-Xmx6g", "-XX:+UseParallelGC"), options.stream())
                        .toList(),
                Workspace.program(
                        "sandbox/target/tailrace-sandbox.jar",
                        "--port",
                        "0",
                        "--password",
                        password,
                        "--statement-log",
                        log.toString()));
        int port = Integer.parseInt(process.awaitLog("listening on [\\d.]+:(\\d+)\\s"));
        return new Server("127.0.0.1", port, "sa", password, new Sandbox(process, log));
    }

    public static Server at(String typed) throws SQLException {
        String url = typed.strip().replaceFirst("(?i)^(jdbc:)?sqlserver:", "jdbc:sqlserver:");
        String form = "--url must look like jdbc:sqlserver://HOST:PORT;user=USER;password=PASSWORD";
        if (!url.startsWith("jdbc:sqlserver://")) {
            throw new IllegalArgumentException(form);
        }
        Map<String, String> parts = new HashMap<>();
        for (DriverPropertyInfo part : DriverManager.getDriver(url).getPropertyInfo(url, new Properties())) {
            parts.put(part.name, part.value);
        }
        UnaryOperator<String> part = name -> Optional.ofNullable(parts.get(name))
                .filter(value -> !value.isEmpty())
                .orElseThrow(() -> new IllegalArgumentException(form + ", but it has no " + name));
        return new Server(
                part.apply("serverName"),
                Integer.parseInt(part.apply("portNumber")),
                part.apply("user"),
                part.apply("password"),
                null);
    }

    public String host() {
        return host;
    }

    public int port() {
        return port;
    }

    public String user() {
        return user;
    }

    public String password() {
        return password;
    }

    public boolean isSandbox() {
        return sandbox != null;
    }

    Connection connect() throws SQLException {
        return DriverManager.getConnection(
                "jdbc:sqlserver://%s:%d;encrypt=false;trustServerCertificate=true;applicationName=bench"
                        .formatted(host, port),
                user,
                password);
    }

    /** Zero unless this is the sandbox. */
    public double cpuSeconds() throws IOException {
        return sandbox == null ? 0 : sandbox.process.cpuSeconds();
    }

    /** Returns what counts an application's statements from now on. Only the sandbox can. */
    public Callable<Long> statementCounter(String application) throws IOException {
        Path log = requireNonNull(sandbox, "Only the sandbox counts statements").statementLog;
        long from = Files.size(log);
        return () -> {
            try (InputStream bytes = Files.newInputStream(log)) {
                bytes.skipNBytes(from);
                return new BufferedReader(new InputStreamReader(bytes, UTF_8))
                        .lines()
                        .filter(line -> line.startsWith("{\"application\":\"" + application))
                        .count();
            }
        };
    }

    @Override
    public void close() throws IOException {
        if (sandbox != null) {
            sandbox.process.close();
            Files.delete(sandbox.statementLog);
        }
    }
}
