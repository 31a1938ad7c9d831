package dev.tailrace.cli;

import dev.tailrace.client.NotFoundException;
import dev.tailrace.client.TableInfo;
import dev.tailrace.client.TableSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code tailrace codegen}. */
@Command(name = "codegen", description = "Writes a Java record for each captured table, for Row.as.")
final class CodegenCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Option(names = "--package", paramLabel = "NAME", required = true, description = "The records' Java package.")
    private String packageName = "";

    @Option(
            names = "--out",
            paramLabel = "DIR",
            required = true,
            description = "The source root, such as src/main/java.")
    private Path out = Path.of("");

    @Mixin
    private final TableListing listing = new TableListing();

    CodegenCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        if (!JavaNames.isPackage(packageName)) {
            throw new IllegalArgumentException("'" + packageName + "' is not a Java package name.");
        }
        Map<Path, String> files = generate(listing.fetch(terminal));
        for (Path file : files.keySet()) {
            if (Files.exists(file) && !Files.readString(file).startsWith(RecordSource.MARK)) {
                throw new IOException(file + " was not written by codegen. Move it, or choose another package.");
            }
        }
        for (Map.Entry<Path, String> file : files.entrySet()) {
            Files.createDirectories(file.getKey().getParent());
            Files.writeString(file.getKey(), file.getValue());
            terminal.print(file.getKey().toString());
        }
        return CommandLine.ExitCode.OK;
    }

    private Map<Path, String> generate(List<TableInfo> tables) {
        if (tables.isEmpty()) {
            throw new NotFoundException("TABLE_NOT_FOUND", "No captured table was found.", null, null);
        }
        JavaNames names = JavaNames.forTypes(RecordSource.simpleNamesInUse());
        Map<Path, String> files = new LinkedHashMap<>();
        for (TableInfo table : tables) {
            TableSchema schema = table.schema();
            if (schema.columns().isEmpty()) {
                terminal.note("Left out " + schema.qualifiedName() + ": " + table.problem());
                continue;
            }
            // The name depends on this table alone, so capturing another does not rename it.
            String name = names.claim(
                    schema.schema().equalsIgnoreCase("dbo") ? schema.name() : schema.schema() + " " + schema.name());
            files.put(
                    out.resolve(packageName.replace('.', '/')).resolve(name + ".java"),
                    RecordSource.of(packageName, name, schema));
        }
        return files;
    }
}
