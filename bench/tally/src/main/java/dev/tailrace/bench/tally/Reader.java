package dev.tailrace.bench.tally;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A process that reads changes on the benchmark's orders. It takes one command a line on standard input, and answers
 * each with a line on standard output. Any failure ends the process.
 */
public abstract class Reader {
    /** Begins each answer, since the JVM may write to standard output too. */
    public static final String ANSWER = "> ";

    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    private final List<Tally> tallies = new ArrayList<>();
    private final List<AutoCloseable> running = new ArrayList<>();
    private final AtomicLong checkingNanos = new AtomicLong();

    /** Begins a read that goes on in the background until it is closed. */
    protected abstract AutoCloseable start(Job job) throws Exception;

    protected final Tally newTally(Job job) {
        Tally tally = new Tally(Long.parseLong(job.get("sample-every", "" + Long.MAX_VALUE)));
        tallies.add(tally);
        return tally;
    }

    /** Runs the benchmark's own checks, whose CPU time is not charged to the reader. */
    protected final void uncharged(Runnable checks) {
        long before = THREADS.getCurrentThreadCpuTime();
        checks.run();
        checkingNanos.addAndGet(THREADS.getCurrentThreadCpuTime() - before);
    }

    protected static void fail(Throwable cause) {
        System.getLogger(Reader.class.getName()).log(System.Logger.Level.ERROR, "The read failed", cause);
        Runtime.getRuntime().halt(1);
    }

    protected final void serve() {
        var commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        try {
            for (String line = commands.readLine(); line != null; line = commands.readLine()) {
                String[] words = line.split(" ", 2);
                System.out.println(ANSWER + answer(words[0], words[1]));
            }
        } catch (Exception e) {
            fail(e);
        }
        System.exit(0);
    }

    private Object answer(String command, String argument) throws Exception {
        return switch (command) {
            case "start" -> running.add(start(Job.parse(argument)));
            case "live" -> tallies.stream().allMatch(Tally::isLive);
            case "await" -> await(Long.parseLong(argument));
            case "uncharged" -> checkingNanos.get();
            case "take" -> take();
            case "stop" -> stop(Integer.parseInt(argument));
            default -> throw new IllegalArgumentException("Unknown command " + command);
        };
    }

    private long await(long wanted) throws InterruptedException {
        long cpuBefore = THREADS.getCurrentThreadCpuTime();
        long seen = 0;
        long movedAt = System.nanoTime();
        while (seen < wanted) {
            Thread.sleep(5);
            long events = tallies.stream().mapToLong(Tally::events).sum();
            if (events > seen) {
                seen = events;
                movedAt = System.nanoTime();
            } else if (System.nanoTime() - movedAt > PATIENCE.toNanos()) {
                throw new IllegalStateException("The read is stuck at " + seen + " of " + wanted + " events");
            }
        }
        checkingNanos.addAndGet(THREADS.getCurrentThreadCpuTime() - cpuBefore);
        return seen;
    }

    private String take() {
        return tallies.stream().map(tally -> tally.take().format()).collect(joining(" "));
    }

    /** Spares the first reads, which must each have a tally. */
    private String stop(int spared) throws Exception {
        List<AutoCloseable> ending = running.subList(spared, running.size());
        for (AutoCloseable read : ending) {
            read.close();
        }
        ending.clear();
        String receipts = take();
        tallies.subList(spared, tallies.size()).clear();
        return receipts;
    }
}
