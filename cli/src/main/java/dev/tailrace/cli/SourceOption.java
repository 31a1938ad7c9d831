package dev.tailrace.cli;

import dev.tailrace.client.SourceInfo;
import dev.tailrace.client.TailraceClient;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which source to use. */
final class SourceOption {
    @Option(names = "--source", paramLabel = "NAME", description = "May be left out when the service has just one.")
    private @Nullable String name;

    String resolve(TailraceClient client) {
        if (name != null) {
            return name;
        }
        List<String> names = client.listSources().stream().map(SourceInfo::name).toList();
        if (names.size() != 1) {
            throw new IllegalArgumentException(
                    names.isEmpty()
                            ? "The service has no sources."
                            : "Give --source, as the service has several: " + String.join(", ", names) + ".");
        }
        return names.get(0);
    }
}
