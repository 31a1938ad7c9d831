package dev.tailrace.system.harness;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.stream.Stream;

/** The routes that the console's page calls. Requests are JSON with single quotes, and an empty token sends no header. */
public record ConsoleApi(Service service, String token) {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public HttpResponse<String> get(String path) {
        return send(request(path), HttpResponse.BodyHandlers.ofString());
    }

    public HttpResponse<String> post(String route, String json) {
        return post(route, json, "application/json", HttpResponse.BodyHandlers.ofString());
    }

    /** Each line of an answer that ends. */
    public List<JsonNode> lines(String route, String json) {
        HttpResponse<String> response = post(route, json);
        if (response.statusCode() != 200) {
            throw new AssertionError(response.statusCode() + " " + response.body());
        }
        return Json.lines(response.body());
    }

    public JsonNode answer(String route, String json) {
        return lines(route, json).get(0);
    }

    /** A tail that is read only as the stream is, and ends when that is closed. */
    public Stream<JsonNode> tail(String json) {
        return post("tail", json, "application/json", HttpResponse.BodyHandlers.ofLines())
                .body()
                .map(line -> Json.lines(line).get(0));
    }

    public <T> HttpResponse<T> post(String route, String json, String type, HttpResponse.BodyHandler<T> body) {
        return send(
                request("/console/api/" + route)
                        .header("Content-Type", type)
                        .POST(HttpRequest.BodyPublishers.ofString(json.replace('\'', '"'))),
                body);
    }

    private HttpRequest.Builder request(String path) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://" + service.endpoint() + path))
                .timeout(Wait.PATIENCE);
        return token.isEmpty() ? request : request.header("Authorization", "Bearer " + token);
    }

    private static <T> HttpResponse<T> send(HttpRequest.Builder request, HttpResponse.BodyHandler<T> body) {
        try {
            return CLIENT.send(request.build(), body);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
