package dev.tailrace.cli;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** Which row is meant. */
final class KeyOption {
    @Option(
            names = "--key",
            paramLabel = "COLUMN=VALUE",
            required = true,
            description =
                    "One column of the row's key; repeat it for each. The name may be left out if there is just one.")
    private List<String> parts = new ArrayList<>();

    Map<String, String> resolve() {
        Map<String, String> key = new LinkedHashMap<>();
        for (String part : parts) {
            int equals = part.indexOf('=', part.startsWith("[") ? part.indexOf(']') : 0);
            String column = part.substring(0, Math.max(0, equals)).strip();
            if (key.put(column, part.substring(equals + 1)) != null) {
                throw new IllegalArgumentException("Give --key once for each column of the key, as COLUMN=VALUE.");
            }
        }
        return key;
    }

    @Override
    public String toString() {
        return String.join(", ", parts);
    }
}
