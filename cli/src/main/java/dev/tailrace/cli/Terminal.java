package dev.tailrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.Console;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.Flushable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;

/**
 * What the command sees of the world. Everything is written as UTF-8.
 *
 * @param out fails when its reader has gone, which {@code System.out} would hide
 * @param interactive the output is a terminal
 */
record Terminal(
        InputStream in,
        OutputStream out,
        PrintStream err,
        boolean interactive,
        Map<String, String> environment,
        Clock clock) {
    static Terminal system() {
        return new Terminal(
                System.in,
                new FileOutputStream(FileDescriptor.out),
                new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8),
                isTerminal(),
                System.getenv(),
                Clock.tickMillis(ZoneId.systemDefault()));
    }

    /** What puts the output on the disk, if it goes to a file. A pipe or a terminal would refuse. */
    Flushable durability() {
        return out instanceof FileOutputStream file && Files.isRegularFile(Path.of("/dev/stdout"))
                ? () -> file.getFD().sync()
                : () -> {};
    }

    /** Whether a terminal shows the output. Java sees none if only the input is redirected, as under xargs. */
    boolean isShown() throws IOException {
        return interactive
                || (out instanceof FileOutputStream
                        && new File("/dev/stdout").getCanonicalPath().matches("/dev/(pts/|tty).*"));
    }

    boolean wantsColour() {
        return interactive
                && environment.getOrDefault("NO_COLOR", "").isEmpty()
                && !"dumb".equals(environment.get("TERM"));
    }

    /** Writes one line to standard output. */
    void print(String line) throws IOException {
        out.write((Printable.of(line) + "\n").getBytes(UTF_8));
    }

    void printLines(String lines) throws IOException {
        for (String line : lines.lines().toList()) {
            print(line);
        }
    }

    /** Writes one line to standard error. */
    void note(String line) {
        err.println(Printable.of(line));
    }

    /** Asks on standard error, and takes only a yes for one. */
    boolean agrees(String question) throws IOException {
        err.print(Printable.of(question) + " [y/N] ");
        err.flush();
        String answer = new BufferedReader(new InputStreamReader(in, UTF_8)).readLine();
        return answer != null && answer.strip().matches("(?i)y|yes");
    }

    private static boolean isTerminal() {
        return Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent();
    }
}
