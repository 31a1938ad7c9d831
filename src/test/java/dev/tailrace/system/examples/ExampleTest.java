package dev.tailrace.system.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.system.harness.Database;
import dev.tailrace.system.harness.Program;
import dev.tailrace.system.harness.Service;
import dev.tailrace.system.harness.ShowLogs;
import dev.tailrace.system.harness.Source;
import dev.tailrace.system.harness.SqlServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A service with a state database and the source that the README and the examples name. Its capture job runs. */
@Tag("external")
@ExtendWith(ShowLogs.class)
abstract class ExampleTest {
    final Database db = SqlServer.shared().newDatabase();
    final Service service = Service.of(new Source("shop", db))
            .state(SqlServer.shared().newDatabaseWithoutCdc())
            .start();
    private final List<Program> programs = new ArrayList<>();

    @TempDir
    Path work;

    @BeforeEach
    final void trackBoats() {
        db.track("Boat", "Id int PRIMARY KEY, Name nvarchar(max) NOT NULL, Price money NOT NULL, Sold bit NULL");
        db.capture("INSERT INTO Boat (Id, Name, Price) VALUES (1, 'Tern', 10.5)");
        db.startCapture();
    }

    @AfterEach
    final void stop() {
        programs.forEach(Program::kill);
        service.close();
        db.close();
    }

    final Program closeLater(Program program) {
        programs.add(program);
        return program;
    }

    final Program example(String name, String... arguments) {
        return closeLater(Program.jar(
                name, "examples/%1$s/target/%1$s.jar".formatted(name), List.of(), List.of(arguments), Map.of()));
    }

    /** Copies a file or a folder of the checkout to the same place under {@link #work}. */
    final void copy(String part) throws IOException {
        try (Stream<Path> files = Files.walk(Program.ROOT.resolve(part))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Path copy = work.resolve(Program.ROOT.relativize(file));
                Files.createDirectories(copy.getParent());
                Files.copy(file, copy);
            }
        }
    }

    /** Runs a build tool in {@link #work}, for as long as it takes: it may download. */
    final void build(List<String> command) throws Exception {
        Process process = new ProcessBuilder(command)
                .directory(work.toFile())
                .redirectErrorStream(true)
                .start();
        String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as("%s%n%s", command, printed).isZero();
    }
}
