package dev.tailrace.client.internal.rpc;

import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** The request to end a subscription, and the waits that it cuts short. */
public final class Stop {
    /** Unwinds the subscription's thread. */
    public static final class Stopped extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private Stopped() {
            super("The subscription was cancelled", null, false, false);
        }
    }

    private volatile boolean requested;
    private volatile OptionalLong deadline = OptionalLong.empty();

    public void request() {
        requested = true;
        wake();
    }

    /** Counts as a request from this reading of {@link System#nanoTime} on, unless it is put off before then. */
    public void requestAt(long nanoTime) {
        deadline = OptionalLong.of(nanoTime);
    }

    public void check() {
        if (requested || nanosToDeadline() <= 0) {
            throw new Stopped();
        }
    }

    private long nanosToDeadline() {
        OptionalLong end = deadline;
        return end.isPresent() ? end.getAsLong() - System.nanoTime() : Long.MAX_VALUE;
    }

    /** Makes a wait look at its condition again. */
    public synchronized void wake() {
        notifyAll();
    }

    /** Waits for the condition, and returns false if the time runs out first. */
    public synchronized boolean await(BooleanSupplier condition, Duration timeout) throws InterruptedException {
        long began = System.nanoTime();
        long limit = TimeUnit.NANOSECONDS.convert(timeout);
        for (check(); !condition.getAsBoolean(); check()) {
            long left = limit - (System.nanoTime() - began);
            if (left <= 0) {
                return false;
            }
            TimeUnit.NANOSECONDS.timedWait(this, Math.min(left, nanosToDeadline()));
        }
        return true;
    }

    public void sleep(Duration time) throws InterruptedException {
        await(() -> false, time);
    }
}
