package dev.tailrace.client.internal.rpc;

import dev.tailrace.client.AccessException;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.MetadataUtils;
import java.io.IOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A replica on the network. */
public record NettyEndpoint(String host, int port, Security security) implements Endpoint {
    private static final int WINDOW_BYTES = 4 << 20;
    private static final int MAX_MESSAGE_BYTES = 32 << 20;
    private static final Pattern ADDRESS =
            Pattern.compile("(?i)(?:http(?<secure>s)?://)?(?<host>[\\w.-]+|\\[[\\p{XDigit}:.]+]):(?<port>\\d{1,5})/?");
    private static final Pattern LOOPBACK = Pattern.compile("(?i)localhost|127(\\.\\d+){3}|\\[::1]");

    public NettyEndpoint {
        if (security.token() != null
                && !security.tls()
                && !LOOPBACK.matcher(host).matches()) {
            throw new IllegalArgumentException(
                    "A bearer token would travel to " + host + " in clear text. Turn on TLS.");
        }
    }

    public static List<Endpoint> parse(List<String> addresses, Security security) {
        if (addresses.isEmpty()) {
            throw new IllegalArgumentException("Give at least one endpoint, such as localhost:9000.");
        }
        return addresses.stream().map(address -> parse(address, security)).toList();
    }

    private static Endpoint parse(String address, Security security) {
        Matcher parts = ADDRESS.matcher(address.strip());
        int port = parts.matches() ? Integer.parseInt(parts.group("port")) : 0;
        if (port < 1 || port > 0xFFFF) {
            throw new IllegalArgumentException(
                    "'" + address + "' is not an endpoint. Give HOST:PORT, such as localhost:9000.");
        }
        return new NettyEndpoint(
                parts.group("host"), port, parts.group("secure") == null ? security : security.withTls());
    }

    @Override
    public String name() {
        return host + ":" + port;
    }

    @Override
    public ManagedChannel open() {
        Metadata headers = security.headers();
        try {
            return NettyChannelBuilder.forTarget(name(), security.credentials())
                    .directExecutor()
                    .disableRetry()
                    .flowControlWindow(WINDOW_BYTES)
                    .maxInboundMessageSize(MAX_MESSAGE_BYTES)
                    .intercept(MetadataUtils.newAttachHeadersInterceptor(headers))
                    .build();
        } catch (IOException | IllegalArgumentException e) {
            throw new AccessException(
                    "BAD_CREDENTIALS", "Cannot use the TLS files for " + name() + ": " + e.getMessage(), null, e);
        }
    }
}
