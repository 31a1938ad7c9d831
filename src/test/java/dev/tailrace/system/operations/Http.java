package dev.tailrace.system.operations;

import dev.tailrace.system.harness.Service;
import dev.tailrace.system.harness.Wait;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.Map;

/** A service's HTTP routes, as a probe or Prometheus sees them. */
record Http(HttpClient client, String base) {
    Http(Service service) {
        this(HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build(), "http://" + service.endpoint());
    }

    HttpResponse<String> get(String path, String... headers) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(base + path)).timeout(Wait.PATIENCE);
        if (headers.length > 0) {
            request.headers(headers);
        }
        try {
            return client.send(request.build(), HttpResponse.BodyHandlers.ofString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    boolean isReady() {
        return get("/q/health/ready").statusCode() == 200;
    }

    /** Values by series, such as {@code tailrace_source_up{source="shop"}}. */
    Map<String, Double> metrics() {
        Map<String, Double> series = new HashMap<>();
        get("/q/metrics").body().lines().filter(line -> !line.startsWith("#")).forEach(line -> {
            int gap = line.lastIndexOf(' ');
            series.put(
                    line.substring(0, gap).replace(",}", "}"),
                    Double.valueOf(line.substring(gap + 1).replace("Inf", "Infinity")));
        });
        return series;
    }
}
