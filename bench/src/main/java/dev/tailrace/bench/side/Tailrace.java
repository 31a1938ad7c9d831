package dev.tailrace.bench.side;

import dev.tailrace.bench.process.Jvm;
import dev.tailrace.bench.process.Workspace;
import dev.tailrace.bench.reader.SdkReader;
import dev.tailrace.bench.source.Database;
import dev.tailrace.bench.source.Server;
import dev.tailrace.bench.tally.Job;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;

/** The packaged service, and SDK subscribers in a second process. */
public final class Tailrace extends Side {
    /** More than polls alone read. */
    private static final int IDLE_BYTES_PER_SECOND = 100_000;

    private final Jvm service;
    private final String endpoint;

    /** Each database is a source of the same name. The options may override any setting. */
    public Tailrace(List<Database> sources, List<String> options, List<String> subscriberOptions)
            throws IOException, InterruptedException {
        super(
                "tailrace",
                sources.get(0).server(),
                Jvm.piped("subscriber", subscriberOptions, Workspace.program(SdkReader.class)));
        Path settings = Workspace.file("service.properties");
        write(sources, settings);
        List<String> all = new ArrayList<>(List.of("-Dquarkus.config.locations=" + settings.toUri()));
        all.addAll(options);
        service = Jvm.server("service", all, Workspace.program("service/target/quarkus-app/quarkus-run.jar"));
        endpoint = service.awaitLog("Listening on: (https?://[\\w.]+:\\d+)\\D").replace("http://", "");
        Files.delete(settings);
    }

    private static void write(List<Database> sources, Path file) throws IOException {
        Properties settings = new Properties();
        settings.setProperty("quarkus.http.port", "0");
        for (Database source : sources) {
            Server server = source.server();
            settings.setProperty(key(source, "url"), url(source));
            settings.setProperty(key(source, "username"), server.user());
            settings.setProperty(key(source, "password"), server.password());
            settings.setProperty(key(source, "tls"), "off");
        }
        try (OutputStream out = Files.newOutputStream(file)) {
            settings.store(out, null);
        }
    }

    /** The options that give the service a connection, such as {@code tailrace.state}, with a source's login. */
    public static Stream<String> connection(String prefix, String url, Database login) {
        return Stream.of(
                "-D" + prefix + ".url=" + url,
                "-D" + prefix + ".username=${" + key(login, "username") + "}",
                "-D" + prefix + ".password=${" + key(login, "password") + "}",
                "-D" + prefix + ".tls=off");
    }

    public static String url(Database database) {
        return url(database.server().host(), database.server().port(), database);
    }

    public static String key(Database source, String setting) {
        return "tailrace.sources." + source.name() + "." + setting;
    }

    public static String url(String host, int port, Database source) {
        return "sqlserver://%s:%d/%s".formatted(host, port, source.name());
    }

    @Override
    public Jvm process() {
        return service;
    }

    public Jvm subscribers() {
        return reader;
    }

    /** Needs a certificate among the service's options. */
    public String tlsEndpoint() throws IOException, InterruptedException {
        return service.awaitLog("(https://[\\w.]+:\\d+)\\D");
    }

    public String endpoint() {
        return endpoint;
    }

    @Override
    public Job fromNow(Database database) {
        return from(database, "now");
    }

    /** Starts a subscriber at each place, whose handler never returns, and waits until their buffers are full. */
    public void stall(Database database, List<String> starts) throws IOException, InterruptedException {
        for (String start : starts) {
            start(from(database, start).with("handler", "stalled"));
        }
        long read;
        do {
            read = service.bytesRead();
            Thread.sleep(1_000);
        } while (service.bytesRead() - read > IDLE_BYTES_PER_SECOND);
    }

    public Job from(Database database, String start) {
        return Job.EMPTY
                .with("endpoint", endpoint)
                .with("source", database.name())
                .with("from", start);
    }
}
