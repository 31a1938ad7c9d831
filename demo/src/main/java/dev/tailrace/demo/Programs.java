package dev.tailrace.demo;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs the packaged programs, and stops them when this process ends. */
final class Programs {
    private static final Duration START_LIMIT = Duration.ofMinutes(2);
    private static final Pattern LISTENING = Pattern.compile("(?i)listening on\\S* \\S*127\\.0\\.0\\.1:(\\d+)\\s");

    private final Path logs;
    private final Deque<Process> started = new ConcurrentLinkedDeque<>();

    Programs(Path logs) {
        this.logs = logs;
        Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
    }

    /** Starts a server with its output in a log, and returns the port that it says it listens on. */
    int serve(String name, String jar, Map<String, String> environment, String... arguments)
            throws IOException, InterruptedException {
        Path log = logs.resolve(name + ".log");
        ProcessBuilder builder = java(jar, arguments).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().keySet().removeIf(key -> key.startsWith("TAILRACE_") || key.startsWith("QUARKUS_"));
        builder.environment().putAll(environment);
        Process server = start(builder);
        Instant limit = Instant.now().plus(START_LIMIT);
        while (!server.waitFor(50, TimeUnit.MILLISECONDS) && Instant.now().isBefore(limit)) {
            Matcher listening = LISTENING.matcher(Files.readString(log, StandardCharsets.ISO_8859_1));
            if (listening.find()) {
                return Integer.parseInt(listening.group(1));
            }
        }
        throw new IOException("The " + name + " did not start. See " + log);
    }

    /** Starts a program on this terminal. */
    Process show(String jar, String... arguments) throws IOException {
        return start(java(jar, arguments).inheritIO());
    }

    private static ProcessBuilder java(String jar, String... arguments) {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-jar", jar));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command);
    }

    private Process start(ProcessBuilder builder) throws IOException {
        Process process = builder.start();
        started.push(process);
        return process;
    }

    /** The last to start is the first to stop, so that none complains of another's absence. */
    private void stop() {
        started.forEach(process -> process.destroyForcibly().onExit().join());
    }
}
