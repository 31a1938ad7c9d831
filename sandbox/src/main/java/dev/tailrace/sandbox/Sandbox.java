package dev.tailrace.sandbox;

import dev.tailrace.sandbox.api.Server;
import dev.tailrace.sandbox.catalog.Platform;
import dev.tailrace.sandbox.cdc.ChangeDataCapture;
import dev.tailrace.sandbox.engine.Engine;
import dev.tailrace.sandbox.tds.Listener;
import dev.tailrace.sandbox.tds.SelfSignedCertificate;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A running sandbox, listening on 127.0.0.1. Its data lives in memory and goes when it closes.
 *
 * <pre>{@code
 * try (Sandbox sandbox = Sandbox.builder(password).start()) {
 *     connect("127.0.0.1", sandbox.port(), "sa", password);
 * }
 * }</pre>
 */
public final class Sandbox implements AutoCloseable {
    private static final Map<Integer, Integer> MAJOR_VERSIONS = Map.of(2019, 15, 2022, 16);

    private final SelfSignedCertificate certificate;
    private final @Nullable OutputStream log;
    private final Engine engine;
    private @Nullable Listener listener;
    private @Nullable Listener gateway;

    private Sandbox(Builder options) throws IOException {
        certificate = SelfSignedCertificate.generate(options.certificateNames);
        log = options.statementLog == null ? null : new FileOutputStream(options.statementLog.toFile());
        engine = new Engine(
                new Engine.Options(options.password, options.zone, options.version, options.platform),
                List.of(new ChangeDataCapture()));
        Server server = log == null ? engine : new StatementLog(engine, log);
        try {
            int majorVersion = Objects.requireNonNull(MAJOR_VERSIONS.get(options.version));
            listener = Listener.open(options.port, new Listener.Settings(server, certificate.context(), majorVersion));
            gateway = options.redirectPort == null ? null : listener.openGateway(options.redirectPort);
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
    }

    /** The password is that of the login {@code sa}. */
    public static Builder builder(String password) {
        return new Builder(password);
    }

    public int port() {
        return Objects.requireNonNull(listener).port();
    }

    public int redirectPort() {
        return Objects.requireNonNull(gateway, "The sandbox was started without a redirect port")
                .port();
    }

    public String certificatePem() {
        return certificate.pem();
    }

    @Override
    public void close() {
        if (gateway != null) {
            gateway.close();
        }
        if (listener != null) {
            listener.close();
        }
        engine.close();
        try {
            if (log != null) {
                log.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** By default: a free port, UTC, SQL Server 2022, and a certificate for localhost and 127.0.0.1. */
    public static final class Builder {
        private final String password;
        private int port;
        private @Nullable Integer redirectPort;
        private @Nullable Path statementLog;
        private List<String> certificateNames = List.of("localhost", Listener.HOST);
        private ZoneId zone = ZoneOffset.UTC;
        private int version = 2022;
        private Platform platform = Platform.SQL_SERVER;

        private Builder(String password) {
            this.password = password;
        }

        /** Port 0 picks a free one. */
        public Builder port(int port) {
            this.port = port;
            return this;
        }

        /** Adds a listener that sends each login on to the main port, as Azure SQL Database's gateway does. */
        public Builder redirectPort(int port) {
            redirectPort = port;
            return this;
        }

        /** Replaces the file with a JSON line for each statement. */
        public Builder statementLog(Path file) {
            statementLog = file;
            return this;
        }

        public Builder certificateNames(List<String> names) {
            if (names.isEmpty()) {
                throw new IllegalArgumentException("A certificate needs at least one name");
            }
            certificateNames = List.copyOf(names);
            return this;
        }

        public Builder timeZone(ZoneId zone) {
            this.zone = zone;
            return this;
        }

        public Builder version(int year) {
            if (!MAJOR_VERSIONS.containsKey(year)) {
                throw new IllegalArgumentException("The version must be 2019 or 2022, not " + year);
            }
            version = year;
            return this;
        }

        public Builder platform(Platform platform) {
            this.platform = platform;
            return this;
        }

        /** Returns once clients can connect. */
        public Sandbox start() throws IOException {
            return new Sandbox(this);
        }
    }
}
