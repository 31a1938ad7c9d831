package dev.tailrace.service.config;

import io.quarkus.runtime.configuration.ConfigurationException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.List;
import org.eclipse.microprofile.config.Config;

/** Keeps a database's changes off the network until someone says that they may go there. */
public final class ListenGuard {
    private static final List<String> HOSTS = List.of("quarkus.http.host", "quarkus.grpc.server.host");

    private ListenGuard() {}

    public static void requireLoopback(Config config) {
        for (String setting : HOSTS) {
            String host = config.getValue(setting, String.class);
            if (!isLoopback(host)) {
                throw new ConfigurationException(
                        "%s=%s would let anyone who can reach that address read the sources' changes. Listen on 127.0.0.1, configure tailrace.access.callers, or set tailrace.allow-unauthenticated=true if something in front of the service controls access."
                                .formatted(setting, host));
            }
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
