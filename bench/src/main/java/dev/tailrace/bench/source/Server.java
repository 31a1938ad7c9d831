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
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The source: a sandbox that the benchmark starts, or a SQL Server that it is given. */
public final class Server implements AutoCloseable {
    private static final Pattern ADDRESS =
            Pattern.compile("(?i)(?:jdbc:)?sqlserver://([\\w.-]+)(?::(\\d{1,5}))?/?(?:;.*)?");
    private static final String URL_FORM = "--url must look like jdbc:sqlserver://HOST:PORT;user=U;password=P";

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

    public static Server at(String url) {
        Matcher address = ADDRESS.matcher(url.strip());
        if (!address.matches()) {
            throw new IllegalArgumentException(URL_FORM);
        }
        int port = address.group(2) == null ? 1433 : Integer.parseInt(address.group(2));
        return new Server(address.group(1), port, property(url, "user"), property(url, "password"), null);
    }

    /** As in JDBC, braces enclose a value that has a semicolon. */
    private static String property(String url, String name) {
        Matcher value = Pattern.compile("(?i);\\s*" + name + "\\s*=(?:\\{([^}]*)}|([^;]+))")
                .matcher(url.strip());
        if (!value.find()) {
            throw new IllegalArgumentException(URL_FORM + ", but it has no " + name);
        }
        return value.group(1) == null ? value.group(2) : value.group(1);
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
