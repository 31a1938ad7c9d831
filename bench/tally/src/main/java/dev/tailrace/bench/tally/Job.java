package dev.tailrace.bench.tally;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The settings of one read, which travel to a reader's process as a line of text. */
public record Job(Map<String, String> settings) {
    public static final Job EMPTY = new Job(Map.of());

    public Job with(String key, Object value) {
        return with(new Job(Map.of(key, value.toString())));
    }

    public Job with(Job others) {
        Map<String, String> all = new TreeMap<>(settings);
        all.putAll(others.settings);
        return new Job(all);
    }

    public boolean has(String key) {
        return settings.containsKey(key);
    }

    public String get(String key) {
        return requireNonNull(settings.get(key), key);
    }

    public String get(String key, String otherwise) {
        return settings.getOrDefault(key, otherwise);
    }

    public String format() {
        return settings.entrySet().stream()
                .map(setting -> setting.getKey() + "=" + URLEncoder.encode(setting.getValue(), UTF_8))
                .collect(joining("&"));
    }

    static Job parse(String text) {
        return new Job(Stream.of(text.split("&"))
                .map(setting -> setting.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> URLDecoder.decode(pair[1], UTF_8))));
    }
}
