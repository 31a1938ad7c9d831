package dev.tailrace.cli;

import dev.tailrace.client.ClientBuilder;
import dev.tailrace.client.TailraceClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to reach the service. */
final class ServerOptions {
    @Option(
            names = "--server",
            paramLabel = "HOST:PORT",
            split = ",",
            defaultValue = "localhost:9000",
            description = "The service, or several replicas of it. Default: localhost:9000.")
    private List<String> servers = List.of();

    @Option(names = "--tls", description = "Use TLS, trusting the JVM's certificates.")
    private boolean tls;

    @Option(names = "--ca", paramLabel = "FILE", description = "Use TLS, trusting only these PEM certificates.")
    private @Nullable Path ca;

    @Option(names = "--cert", paramLabel = "FILE", description = "The PEM client certificate for mutual TLS.")
    private @Nullable Path cert;

    @Option(names = "--cert-key", paramLabel = "FILE", description = "Its PKCS #8 private key.")
    private @Nullable Path key;

    @Option(
            names = "--token-file",
            paramLabel = "FILE",
            description = "A bearer token, read again for each call. Default: the variable TAILRACE_TOKEN.")
    private @Nullable Path tokenFile;

    TailraceClient connect(Terminal terminal) {
        ClientBuilder client = TailraceClient.builder(servers.toArray(String[]::new));
        if (tls) {
            client.tls();
        }
        if (ca != null) {
            client.trust(ca);
        }
        if (cert != null && key != null) {
            client.identity(cert, key);
        } else if (cert != null || key != null) {
            throw new IllegalArgumentException("Give --cert and --cert-key together.");
        }
        Path file = tokenFile;
        String token = terminal.environment().getOrDefault("TAILRACE_TOKEN", "");
        if (file != null || !token.isBlank()) {
            client.bearerToken(() -> file != null ? Files.readString(file) : token);
        }
        return client.build();
    }
}
