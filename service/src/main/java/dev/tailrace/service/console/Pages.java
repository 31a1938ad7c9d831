package dev.tailrace.service.console;

import com.google.common.io.Resources;
import com.google.common.net.InetAddresses;
import dev.tailrace.service.access.Authenticator;
import dev.tailrace.service.config.Settings;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.http.HttpAccess;
import dev.tailrace.v1.ErrorReason;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.net.HostAndPort;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The console's static files, which hold no data, and what guards everything under its path. */
@Singleton
final class Pages {
    static final String PATH = "/console";

    private static final List<String> MODULES = List.of(
            "api", "app", "changes", "dom", "format", "history", "overview", "plot", "subscribers", "tables", "tail");

    /** With no policy for trusted types, the browser refuses every way of turning a string into markup. */
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
            + " require-trusted-types-for 'script'; trusted-types 'none'";

    private final boolean loopbackOnly;

    Pages(Authenticator authenticator, Settings settings) {
        loopbackOnly = !authenticator.isOn() && !settings.allowUnauthenticated();
    }

    void route(@Observes Router router) throws IOException {
        router.route(PATH + "/*").order(-1).handler(this::guard);
        router.get("/").handler(exchange -> exchange.redirect(PATH));
        serve(router, PATH, "index.html", "text/html");
        serve(router, PATH + "/console.css", "console.css", "text/css");
        serve(router, PATH + "/icon.svg", "icon.svg", "image/svg+xml");
        for (String module : MODULES) {
            serve(router, PATH + "/" + module + ".js", module + ".js", "text/javascript");
        }
    }

    private static void serve(Router router, String path, String file, String type) throws IOException {
        byte[] content = Resources.toByteArray(Resources.getResource(Pages.class, "/console/" + file));
        router.get(path)
                .handler(exchange -> exchange.response()
                        .putHeader(HttpHeaders.CONTENT_TYPE, type + "; charset=utf-8")
                        .end(Buffer.buffer(content)));
    }

    private void guard(RoutingContext exchange) {
        exchange.response()
                .putHeader("Content-Security-Policy", POLICY)
                .putHeader("X-Content-Type-Options", "nosniff")
                .putHeader("Referrer-Policy", "no-referrer")
                .putHeader(HttpHeaders.CACHE_CONTROL, "no-store");
        if (loopbackOnly && !isLoopback(exchange.request().authority())) {
            HttpAccess.refuse(
                    exchange,
                    new TailraceException(
                            ErrorReason.ERROR_REASON_PERMISSION_DENIED,
                            "With no access control, the console answers only as localhost or a loopback address."
                                    + " Configure tailrace.access.callers, or set tailrace.allow-unauthenticated=true if"
                                    + " something in front of the service controls access."));
        } else {
            exchange.next();
        }
    }

    /** By its spelling alone: any web site can make a name of its own resolve to loopback. */
    private static boolean isLoopback(@Nullable HostAndPort authority) {
        String host = authority == null ? "" : authority.host();
        return host.equalsIgnoreCase("localhost")
                || (InetAddresses.isUriInetAddress(host)
                        && InetAddresses.forUriString(host).isLoopbackAddress());
    }
}
