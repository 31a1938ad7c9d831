package dev.tailrace.cli;

import dev.tailrace.client.TableInfo;
import dev.tailrace.client.TailraceClient;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of a command that works on a list of a source's tables. */
final class TableListing {
    @Option(
            names = "--table",
            paramLabel = "TABLE",
            description = "A name or pattern; repeat it for more. Default: all.")
    private List<String> tables = new ArrayList<>();

    @Mixin
    private final SourceOption source = new SourceOption();

    @Mixin
    private final ServerOptions server = new ServerOptions();

    List<TableInfo> fetch(Terminal terminal) {
        String[] names = tables.stream()
                .flatMap(list -> TableOptions.items("--table", list).stream())
                .toArray(String[]::new);
        try (TailraceClient client = server.connect(terminal)) {
            return client.listTables(source.resolve(client), names);
        }
    }
}
