package dev.tailrace.service.config;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.List;
import org.eclipse.microprofile.config.Config;

/** Keeps a database's changes off the network until someone says that they may go there. */
public final class ListenGuard {
    private static final List<String> HOSTS = List.of("quarkus.http.host", "quarkus.grpc.server.host");

    private ListenGuard() {}

    public static void check(Config config, Settings settings, boolean hasCallers) {
        boolean plaintext = config.getOptionalValue("quarkus.http.insecure-requests", String.class)
                        .filter("disabled"::equalsIgnoreCase)
                        .isEmpty()
                || config.getValue("quarkus.grpc.server.use-separate-server", Boolean.class);
        for (String setting : HOSTS) {
            String host = config.getValue(setting, String.class);
            if (isLoopback(host)) {
                continue;
            }
            Checks.require(
                    hasCallers || settings.allowUnauthenticated(),
                    "%s=%s would let anyone who can reach that address read the sources' changes. Listen on 127.0.0.1, configure tailrace.access.callers, or set tailrace.allow-unauthenticated=true if something in front of the service controls access."
                            .formatted(setting, host));
            Checks.require(
                    !hasCallers || !plaintext || settings.allowPlaintext(),
                    "%s=%s would send credentials and changes unencrypted. Configure TLS and set quarkus.http.insecure-requests=disabled, or set tailrace.allow-plaintext=true if something else encrypts the traffic."
                            .formatted(setting, host));
        }
    }

    public static boolean isLoopback(String host) {
        try {
            return Arrays.stream(InetAddress.getAllByName(host)).allMatch(InetAddress::isLoopbackAddress);
        } catch (UnknownHostException unknown) {
            return false;
        }
    }
}
