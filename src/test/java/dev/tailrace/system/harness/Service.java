package dev.tailrace.system.harness;

import static dev.tailrace.system.harness.Wait.PATIENCE;

import dev.tailrace.client.TailraceClient;
import dev.tailrace.v1.TailraceServiceGrpc;
import io.grpc.ManagedChannel;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/** The packaged service as a process, in a 256 MB heap. It exits if it runs out of that. */
public final class Service implements AutoCloseable {
    private final Program process;
    private final int port;
    private final TailraceClient client;
    private final ManagedChannel channel;

    /** Settings for a service. They can start any number of replicas. */
    public static final class Builder {
        private final Map<String, String> settings =
                new TreeMap<>(Map.of("quarkus.http.port", "0", "tailrace.heartbeat-interval", "1s"));
        private boolean environment;

        public Builder add(Source source) {
            source.addTo(settings);
            return this;
        }

        /** Makes this the state database, and the reader its owner. */
        public Builder state(Database database) {
            database.run("ALTER ROLE db_owner ADD MEMBER " + SqlServer.READER);
            new Source("state", database).addTo(settings, "tailrace.state.");
            return this;
        }

        /** Sets any system property. */
        public Builder set(String key, String value) {
            settings.put(key, value);
            return this;
        }

        /** Passes the settings as environment variables instead. */
        public Builder inEnvironment() {
            environment = true;
            return this;
        }

        /** Returns once it listens. */
        public Service start() {
            return new Service(launch());
        }

        /** Returns at once. */
        public Program launch() {
            List<String> options = new ArrayList<>(List.of("-Xmx256m", "-XX:MaxDirectMemorySize=128m"));
            Map<String, String> variables = new HashMap<>();
            settings.forEach((key, value) -> {
                if (environment) {
                    variables.put(key.replaceAll("\\W", "_").toUpperCase(Locale.ROOT), value);
                } else {
                    options.add("-D" + key + "=" + value);
                }
            });
            return Program.jar("service", "service/target/quarkus-app/quarkus-run.jar", options, List.of(), variables);
        }
    }

    private Service(Program process) {
        this.process = process;
        port = Integer.parseInt(
                process.awaitOutput("Listening on: https?://[\\w.]+:(\\d+)\\D").group(1));
        client = clientOf(endpoint());
        channel = NettyChannelBuilder.forAddress(FaultyProxy.HOST, port)
                .usePlaintext()
                .flowControlWindow(64 * 1024)
                .build();
    }

    public static Builder of(Source... sources) {
        Builder builder = new Builder();
        List.of(sources).forEach(builder::add);
        return builder;
    }

    /** A new client that reconnects promptly. */
    public static TailraceClient clientOf(String... endpoints) {
        return TailraceClient.builder(endpoints)
                .timeout(PATIENCE)
                .backoff(Duration.ofMillis(50), Duration.ofMillis(500))
                .build();
    }

    public int port() {
        return port;
    }

    public String endpoint() {
        return FaultyProxy.HOST + ":" + port;
    }

    /** A client that closes with the service. */
    public TailraceClient client() {
        return client;
    }

    /** The plain stub. It takes a message only when asked, so a test stalls a stream by not reading. */
    public TailraceServiceGrpc.TailraceServiceBlockingStub stub() {
        return TailraceServiceGrpc.newBlockingStub(channel)
                .withDeadlineAfter(3 * PATIENCE.toSeconds(), TimeUnit.SECONDS);
    }

    public Program process() {
        return process;
    }

    /** What the heap holds after a full collection. */
    public Heap heap() {
        List<String> command =
                List.of(Program.jdkTool("jcmd"), "-J-XX:TieredStopAtLevel=1", "" + process.pid(), "GC.class_histogram");
        return new Heap(new Program("jcmd", command, Map.of()).result());
    }

    @Override
    public void close() {
        client.close();
        channel.shutdownNow();
        process.kill();
    }
}
