package dev.tailrace.system.harness;

import static dev.tailrace.system.harness.Wait.await;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A child process, with its output in {@code target/logs}. It does not outlive the tests. */
public final class Program implements AutoCloseable {
    static final Path TARGET = Path.of("target").toAbsolutePath();
    static final List<Program> STARTED = new CopyOnWriteArrayList<>();
    public static final Path ROOT = TARGET.resolve("../../..").normalize();
    private static final AtomicInteger COUNT = new AtomicInteger();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> STARTED.forEach(Program::kill)));
    }

    private final String name;
    private final Path out;
    private final Path err;
    private final Process process;

    public Program(String kind, List<String> command, Map<String, String> environment) {
        name = kind + "-" + COUNT.incrementAndGet();
        out = file("logs", name + ".out");
        err = file("logs", name + ".err");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(TARGET.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().keySet().removeIf(key -> key.matches("(TAILRACE|QUARKUS)_.*|.*JAVA.*_OPTIONS"));
        builder.environment().putAll(environment);
        try {
            process = builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        STARTED.add(this);
    }

    /** Runs a jar, given by its path in the repository. */
    public static Program jar(
            String kind, String jar, List<String> options, List<String> arguments, Map<String, String> environment) {
        List<String> command = new ArrayList<>(options);
        command.addAll(List.of("-jar", ROOT.resolve(jar).toString()));
        command.addAll(arguments);
        return java(kind, command, environment);
    }

    /** Runs a JVM that is tuned to start quickly. */
    public static Program java(String kind, List<String> arguments, Map<String, String> environment) {
        List<String> command = new ArrayList<>(
                List.of(jdkTool("java"), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:+ExitOnOutOfMemoryError"));
        command.addAll(arguments);
        return new Program(kind, command, environment);
    }

    public static String jdkTool(String tool) {
        return Path.of(System.getProperty("java.home"), "bin", tool).toString();
    }

    /** A path under {@code target}, whose folder exists. */
    public static Path file(String folder, String name) {
        try {
            return Files.createDirectories(TARGET.resolve(folder)).resolve(name);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes a file under {@code target}, in UTF-8. */
    public static Path write(String name, String text) {
        try {
            return Files.writeString(file("files", name), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String out() {
        return read(out);
    }

    public String err() {
        return read(err);
    }

    public String log() {
        return out() + err();
    }

    /** Waits for standard output to match. */
    public Matcher awaitOutput(String regex) {
        Matcher matcher = Pattern.compile(regex).matcher("");
        await(name + " to print " + regex).until(() -> {
            boolean alive = isAlive();
            boolean found = matcher.reset(out()).find();
            if (!found && !alive) {
                throw new AssertionError(name + " has exited:\n" + log());
            }
            return found;
        });
        return matcher;
    }

    public int awaitExit() {
        await(name + " to exit").until(() -> !isAlive());
        return process.exitValue();
    }

    /** Waits for a successful exit, and returns standard output. */
    public String result() {
        if (awaitExit() != 0) {
            throw new AssertionError(name + " has failed:\n" + log());
        }
        return out();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public long pid() {
        return process.pid();
    }

    /** Sends SIGTERM, and returns at once. */
    public void terminate() {
        process.destroy();
    }

    /** As {@code kill -9}. Returns once the process is gone. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        kill();
    }

    @Override
    public String toString() {
        return name;
    }
}
