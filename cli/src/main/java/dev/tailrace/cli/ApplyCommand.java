package dev.tailrace.cli;

import dev.tailrace.client.admin.SetupChange;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code tailrace apply}. */
@Command(name = "apply", description = "Makes capture as a YAML file describes it. A second run changes nothing.")
final class ApplyCommand extends ChangeCommand {
    @Parameters(paramLabel = "FILE", description = "Such as capture.yaml.")
    private Path file = Path.of("");

    ApplyCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    SetupChange change() throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return CaptureFile.read(Yaml.read(file.toString(), in));
        }
    }
}
