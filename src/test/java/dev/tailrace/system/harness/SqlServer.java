package dev.tailrace.system.harness;

import static dev.tailrace.system.harness.Wait.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.testcontainers.mssqlserver.MSSQLServerContainer;

/** A server to make databases on: a sandbox process or, with {@code -Psqlserver}, SQL Server itself. */
public final class SqlServer implements AutoCloseable {
    /** Keeps this run's names apart from those that other runs left on a given server. */
    private static final String RUN = UUID.randomUUID().toString().substring(0, 6);

    /** The login that the service uses. It has only the grants that the manual asks for. */
    public static final String READER = "reader_" + RUN;

    public static final String READER_PASSWORD = newPassword();

    private static final Pattern ADDRESS = Pattern.compile("(?:(?:jdbc:)?sqlserver://)?([\\w.-]+)(?::(\\d+))?/?");
    private static final AtomicInteger SANDBOXES = new AtomicInteger();
    private static final AtomicInteger DATABASES = new AtomicInteger();
    private static SqlServer shared;

    private final String host;
    private final int port;
    private final String password;
    private final Sandbox sandbox;
    private final Session master;

    private record Sandbox(Program process, Path certificate, Path statements) {}

    private SqlServer(String host, int port, String password, Sandbox sandbox) {
        this.host = host;
        this.port = port;
        this.password = password;
        this.sandbox = sandbox;
        master = connect("master");
        master.run("CREATE LOGIN %s WITH PASSWORD = '%s'".formatted(READER, READER_PASSWORD));
    }

    /** The server of all tests that need no particular one. Do not close it. */
    public static synchronized SqlServer shared() {
        if (shared == null) {
            String url = System.getProperty("sqlserver.url");
            String image = System.getProperty("sqlserver.image");
            shared = url != null ? given(url) : image != null ? container(image) : sandbox();
        }
        return shared;
    }

    /** Starts a sandbox, with these further options. */
    public static SqlServer sandbox(String... options) {
        String password = newPassword();
        String name = RUN + "-" + SANDBOXES.incrementAndGet();
        Path certificate = Program.file("certificates", name + ".pem");
        Path statements = Program.file("statements", name + ".jsonl");
        List<String> arguments = new ArrayList<>(List.of("--port", "0", "--password", password));
        arguments.addAll(
                List.of("--certificate-out", certificate.toString(), "--statement-log", statements.toString()));
        arguments.addAll(List.of(options));
        Program process =
                Program.jar("sandbox", "sandbox/target/tailrace-sandbox.jar", List.of("-Xmx3g"), arguments, Map.of());
        int port = Integer.parseInt(
                process.awaitOutput("listening on 127.0.0.1:(\\d+)\\R").group(1));
        return new SqlServer("127.0.0.1", port, password, new Sandbox(process, certificate, statements));
    }

    private static SqlServer given(String url) {
        Matcher address = ADDRESS.matcher(url.strip());
        String password = System.getProperty("sqlserver.password");
        if (!address.matches() || password == null) {
            throw new IllegalArgumentException(
                    "Give -Dsqlserver.url=sqlserver://HOST:PORT, and the password of sa as -Dsqlserver.password.");
        }
        int port = address.group(2) == null ? 1433 : Integer.parseInt(address.group(2));
        SqlServer server = new SqlServer(address.group(1), port, password, null).prepared();
        Runtime.getRuntime().addShutdownHook(new Thread(server::removeWhatThisRunMade));
        return server;
    }

    /** Testcontainers removes the container when the JVM ends. */
    private static SqlServer container(String image) {
        MSSQLServerContainer container = new MSSQLServerContainer(image)
                .acceptLicense()
                .withEnv("MSSQL_AGENT_ENABLED", "true")
                .withEnv("MSSQL_PID", "Developer");
        container.start();
        return new SqlServer(container.getHost(), container.getMappedPort(1433), container.getPassword(), null)
                .prepared();
    }

    private SqlServer prepared() {
        // Agent comes up after the engine, and until then it refuses to start or stop a capture job.
        await("SQL Server Agent to run")
                .until(() -> !master.column(
                                "SELECT 1 FROM sys.dm_exec_sessions WHERE program_name LIKE 'SQLAgent - Generic Refresher%'")
                        .isEmpty());
        return this;
    }

    private void removeWhatThisRunMade() {
        master.column("SELECT name FROM sys.databases WHERE name LIKE 'tailrace[_]" + RUN + "[_]%'")
                .forEach(this::drop);
        master.run("DROP LOGIN " + READER);
    }

    private static String newPassword() {
        return "Pw-1" + UUID.randomUUID();
    }

    /** A database with CDC on, which the reader may read. */
    public Database newDatabase() {
        Database database = newDatabaseWithoutCdc();
        database.enableCdc();
        return database;
    }

    public Database newDatabaseWithoutCdc() {
        String name = "tailrace_" + RUN + "_" + DATABASES.incrementAndGet();
        master.run("CREATE DATABASE " + name);
        Database database = new Database(this, name);
        database.run("CREATE USER %1$s FOR LOGIN %1$s".formatted(READER));
        return database;
    }

    void drop(String database) {
        master.run("ALTER DATABASE " + database + " SET RESTRICTED_USER WITH ROLLBACK IMMEDIATE; DROP DATABASE "
                + database);
    }

    /** A new connection as {@code sa}. */
    public Session connect(String database) {
        return new Session(
                "jdbc:sqlserver://%s:%d;databaseName=%s;encrypt=false;trustServerCertificate=true;applicationName=system-tests"
                        .formatted(host, port, database),
                password);
    }

    public Session master() {
        return master;
    }

    public String host() {
        return host;
    }

    public int port() {
        return port;
    }

    public boolean isSandbox() {
        return sandbox != null;
    }

    public Path certificate() {
        return sandbox.certificate();
    }

    /** The port of a sandbox that was started with {@code --redirect-port 0}. */
    public int redirectPort() {
        return Integer.parseInt(
                sandbox.process().awaitOutput("redirecting from port (\\d+)").group(1));
    }

    /** The text of each statement that a service has sent to this sandbox, in order. */
    public List<String> statements() {
        String log = Program.read(sandbox.statements());
        return Json.lines(log.substring(0, log.lastIndexOf('\n') + 1)).stream()
                .filter(line -> line.path("application").asText().equals("tailrace"))
                .map(line -> line.get("sql"))
                .map(JsonNode::asText)
                .toList();
    }

    /** Ends a sandbox. */
    @Override
    public void close() {
        master.close();
        sandbox.process().kill();
    }
}
