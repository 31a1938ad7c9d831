package dev.tailrace.bench.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Java process of the benchmark's. Its output goes to a log, and Linux's {@code /proc} tells what it uses. */
public final class Jvm implements AutoCloseable {
    private static final List<Process> STARTED = new CopyOnWriteArrayList<>();
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> STARTED.forEach(Process::destroyForcibly)));
    }

    private final Process process;
    private final Path log;

    private Jvm(ProcessBuilder builder, Path log) throws IOException {
        this.log = log;
        builder.environment().keySet().removeIf(key -> key.matches("(TAILRACE|QUARKUS)_.*"));
        process = builder.redirectError(log.toFile()).start();
        STARTED.add(process);
    }

    /** Starts a server, all of whose output is logged. */
    public static Jvm server(String name, List<String> options, List<String> arguments) throws IOException {
        Path log = Workspace.file(name + ".log");
        return new Jvm(java(options, arguments).redirectErrorStream(true).redirectOutput(log.toFile()), log);
    }

    /** Starts a program whose standard input and output are the caller's to use. */
    public static Jvm piped(String name, List<String> options, List<String> arguments) throws IOException {
        return new Jvm(java(options, arguments), Workspace.file(name + ".log"));
    }

    private static ProcessBuilder java(List<String> options, List<String> arguments) {
        return command(
                "java", Stream.concat(options.stream(), arguments.stream()).toList());
    }

    private static ProcessBuilder command(String tool, List<String> arguments) {
        Path program = Path.of(System.getProperty("java.home"), "bin", tool);
        return new ProcessBuilder(
                Stream.concat(Stream.of(program.toString()), arguments.stream()).toList());
    }

    /** Runs a tool of the JDK, and returns its output. */
    public static String tool(String tool, List<String> arguments) throws IOException, InterruptedException {
        Process run = command(tool, arguments).redirectErrorStream(true).start();
        String output = new String(run.getInputStream().readAllBytes(), UTF_8);
        if (run.waitFor() != 0) {
            throw new IOException(tool + " failed: " + output);
        }
        return output;
    }

    /** Waits for the log to match, and returns the first group. */
    public String awaitLog(String regex) throws IOException, InterruptedException {
        Matcher matcher = Pattern.compile(regex).matcher("");
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!matcher.reset(new String(Files.readAllBytes(log), UTF_8)).find()) {
            if (!process.isAlive() || System.nanoTime() > deadline) {
                throw failure("did not start");
            }
            Thread.sleep(10);
        }
        return matcher.group(1);
    }

    public void send(String line) throws IOException {
        process.outputWriter(UTF_8).append(line).append('\n').flush();
    }

    public String readLine() throws IOException {
        String line = process.inputReader(UTF_8).readLine();
        if (line == null) {
            throw failure("has ended");
        }
        return line;
    }

    public double cpuSeconds() throws IOException {
        Optional<Duration> cpu = process.info().totalCpuDuration().filter(time -> process.isAlive());
        return cpu.orElseThrow(() -> failure("has ended")).toNanos() / 1e9;
    }

    public double peakResidentMegabytes() throws IOException {
        return number(Files.readString(proc("status")), "VmHWM:\\s+(\\d+)") / 1024.0;
    }

    /** From sockets and files together. */
    public long bytesRead() throws IOException {
        return number(Files.readString(proc("io")), "rchar: (\\d+)");
    }

    public long threads() throws IOException {
        return number(Files.readString(proc("status")), "Threads:\\s+(\\d+)");
    }

    /** Sockets and files together. */
    public long descriptors() throws IOException {
        try (Stream<Path> open = Files.list(proc("fd"))) {
            return open.count();
        }
    }

    /** What the heap holds after a full collection. */
    public double liveHeapMegabytes() throws IOException, InterruptedException {
        return number(jcmd("GC.class_histogram"), "Total\\s+\\d+\\s+(\\d+)") / 1048576.0;
    }

    /** Needs {@code -XX:NativeMemoryTracking}, which lists direct buffers as "Other". */
    public double directMegabytes() throws IOException, InterruptedException {
        return number(jcmd("VM.native_memory"), "Other \\(reserved=\\d+KB, committed=(\\d+)") / 1024.0;
    }

    private String jcmd(String command) throws IOException, InterruptedException {
        return tool("jcmd", List.of("-J-XX:TieredStopAtLevel=1", "" + process.pid(), command));
    }

    private Path proc(String file) {
        return Path.of("/proc", "" + process.pid(), file);
    }

    private long number(String text, String regex) throws IOException {
        Matcher matcher = Pattern.compile(regex).matcher(text);
        if (!matcher.find()) {
            throw failure("reports nothing like " + regex);
        }
        return Long.parseLong(matcher.group(1));
    }

    private IOException failure(String what) {
        return new IOException("Process " + process.pid() + " " + what + ". Its log is " + log);
    }

    /** Asks first, so that a flight recording or an ahead-of-time cache is written. */
    @Override
    public void close() {
        process.destroy();
        process.onExit()
                .completeOnTimeout(process, PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .join();
        process.destroyForcibly().onExit().join();
        STARTED.remove(process);
    }
}
