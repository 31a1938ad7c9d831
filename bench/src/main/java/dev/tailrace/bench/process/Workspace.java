package dev.tailrace.bench.process;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Where the packaged programs are, and where a run leaves its logs. */
public final class Workspace {
    private static final Path JAR = ownJar();
    private static final Path RUN =
            JAR.resolveSibling("runs").resolve("" + ProcessHandle.current().pid());
    private static final AtomicInteger FILES = new AtomicInteger();

    private Workspace() {}

    private static Path ownJar() {
        try {
            return Path.of(Workspace.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The arguments that run a jar, given by its path in the repository. */
    public static List<String> program(String path, String... arguments) throws IOException {
        Path jar = JAR.resolve("../../..").resolve(path).normalize();
        if (!Files.exists(jar)) {
            throw new IOException(jar + " is missing. Build it with ./mvnw -q -DskipTests package");
        }
        return Stream.concat(Stream.of("-jar", jar.toString()), Stream.of(arguments))
                .toList();
    }

    /** The arguments that run a class of the benchmark's own. */
    public static List<String> program(Class<?> main) {
        return List.of("-cp", JAR.toString(), main.getName());
    }

    /** A new name in this run's folder. */
    public static Path file(String name) throws IOException {
        return Files.createDirectories(RUN).resolve("%03d-%s".formatted(FILES.incrementAndGet(), name));
    }
}
