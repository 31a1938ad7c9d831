package dev.tailrace.bench.side;

import dev.tailrace.bench.process.Jvm;
import dev.tailrace.bench.source.Database;
import dev.tailrace.bench.source.Server;
import dev.tailrace.bench.tally.Job;
import dev.tailrace.bench.tally.Reader;
import dev.tailrace.bench.tally.Receipt;
import dev.tailrace.bench.tally.Sum;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** One contestant: a {@link Reader} in a process of its own, and whatever stands between it and the source. */
public abstract class Side implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    final Jvm reader;
    private final String name;
    private final Server server;

    Side(String name, Server server, Jvm reader) {
        this.name = name;
        this.server = server;
        this.reader = reader;
    }

    /** Also begins the application name of its connections. */
    public final String name() {
        return name;
    }

    /** The process that reads the source. */
    public Jvm process() {
        return reader;
    }

    /** A job that reads the changes that come after it starts. */
    public abstract Job fromNow(Database database) throws Exception;

    public final void start(Job job) throws IOException {
        ask("start", prepare(job).format());
    }

    Job prepare(Job job) throws IOException {
        return job;
    }

    /** Starts a read, and returns the meters' reading that its cost counts from. */
    Pass begin(List<Job> jobs) throws IOException {
        Pass start = meters();
        for (Job job : jobs) {
            start(job);
        }
        return start;
    }

    /** Starts subscribers at the present, and returns once each has shown that it receives changes. */
    public final void follow(Database database, int subscribers, Job settings) throws Exception {
        Job job = fromNow(database).with(settings);
        for (int i = 0; i < subscribers; i++) {
            start(job);
        }
        awaitLive(database);
    }

    final void awaitLive(Database database) throws Exception {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!Boolean.parseBoolean(ask("live", ""))) {
            if (System.nanoTime() > deadline) {
                throw new IllegalStateException(name + " does not receive changes");
            }
            database.mark();
            Thread.sleep(250);
        }
    }

    /** Waits until the subscribers have this many events in all. */
    public final void await(long events) throws IOException {
        ask("await", "" + events);
    }

    /** Waits until each subscriber has what was written since the last call, and verifies it. */
    public final List<Receipt> receive(Sum written, int subscribers) throws IOException {
        await(written.events() * subscribers);
        return verified(ask("take", ""), Collections.nCopies(subscribers, written));
    }

    /** Ends every read. */
    public final void stop() throws IOException {
        stopAllBut(0);
    }

    /** Ends every read but the first few. */
    public final void stopAllBut(int spared) throws IOException {
        ask("stop", "" + spared);
    }

    public final Pass drain(Job job, Sum written) throws IOException {
        return drain(List.of(job), List.of(written));
    }

    /** Runs reads at once until each has its events, then stops and verifies them. */
    public final Pass drain(List<Job> jobs, List<Sum> written) throws IOException {
        long events = written.stream().mapToLong(Sum::events).sum();
        Pass start = begin(jobs);
        await(events);
        Pass end = meters();
        return end.since(start, events, verified(ask("stop", "0"), written));
    }

    private List<Receipt> verified(String answer, List<Sum> written) {
        List<Receipt> receipts =
                Stream.of(answer.split(" ")).map(Receipt::parse).toList();
        for (int i = 0; i < written.size(); i++) {
            receipts.get(i).sum().verify(written.get(i), name);
        }
        return receipts;
    }

    /** The totals so far. */
    public final Pass meters() throws IOException {
        double uncharged = Long.parseLong(ask("uncharged", "")) / 1e9;
        double readerCpu = reader.cpuSeconds() - uncharged;
        boolean alone = process().equals(reader);
        return new Pass(
                0,
                System.nanoTime() / 1e9,
                alone ? readerCpu : process().cpuSeconds(),
                alone ? 0 : readerCpu,
                server.cpuSeconds(),
                process().bytesRead(),
                List.of());
    }

    private String ask(String command, String argument) throws IOException {
        reader.send(command + " " + argument);
        String line;
        do {
            line = reader.readLine();
        } while (!line.startsWith(Reader.ANSWER));
        return line.substring(Reader.ANSWER.length());
    }

    @Override
    public void close() {
        reader.close();
        process().close();
    }
}
