package dev.tailrace.service.simulation;

import dev.tailrace.service.loop.Loop;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.Cancellable;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** A loop whose time jumps to the next task, so that a run is quick and the same every time. */
final class VirtualLoop implements Loop {
    private static final Instant EPOCH = Instant.parse("2027-01-02T00:00:00Z");
    private static final int MAX_TASKS_AT_ONE_TIME = 100_000;

    private record Task(long due, long order, Runnable work) {}

    private final TreeSet<Task> tasks =
            new TreeSet<>(Comparator.comparingLong(Task::due).thenComparingLong(Task::order));
    private long now;
    private long scheduled;
    private int offloaded;

    boolean tracing;

    @Override
    public long nanos() {
        return now;
    }

    Instant now() {
        return EPOCH.plusNanos(now);
    }

    @Override
    public void execute(Runnable task) {
        schedule(Duration.ZERO, task);
    }

    @Override
    public Cancellable schedule(Duration delay, Runnable work) {
        Task task = new Task(now + delay.toNanos(), scheduled++, work);
        tasks.add(task);
        return () -> tasks.remove(task);
    }

    void after(int millis, Runnable work) {
        schedule(Duration.ofMillis(millis), work);
    }

    @Override
    public <T> Uni<T> offload(Supplier<T> work) {
        return sleep(Duration.ofMillis(2)).map(_ -> {
            offloaded++;
            return work.get();
        });
    }

    /** Prints what happens, when a single run is being looked into. */
    void trace(Object... words) {
        if (tracing) {
            String line = Arrays.stream(words).map(String::valueOf).collect(Collectors.joining(" "));
            System.out.println(now / 1_000_000 + " ms: " + line.replaceAll("\\s+", " "));
        }
    }

    int offloaded() {
        return offloaded;
    }

    void runFor(Duration time) {
        runUntil(() -> false, time);
    }

    /** Returns whether the condition came to hold in time. */
    boolean runUntil(BooleanSupplier condition, Duration limit) {
        long end = now + limit.toNanos();
        int atOneTime = 0;
        while (!condition.getAsBoolean()) {
            if (tasks.isEmpty() || tasks.first().due() > end) {
                now = end;
                return false;
            }
            Task task = tasks.pollFirst();
            atOneTime = task.due() == now ? atOneTime + 1 : 0;
            if (atOneTime > MAX_TASKS_AT_ONE_TIME) {
                throw new AssertionError("Something spins without waiting");
            }
            now = task.due();
            task.work().run();
        }
        return true;
    }
}
