package dev.tailrace.client.internal;

import dev.tailrace.client.Position;
import dev.tailrace.client.TailraceException;
import dev.tailrace.client.UnavailableException;
import dev.tailrace.client.internal.rpc.Failures;
import dev.tailrace.client.internal.rpc.Membership;
import dev.tailrace.client.internal.rpc.Stop;
import dev.tailrace.v1.Lease;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A member of a named subscription's group. Its thread works in rounds: it gives back the partitions that have stopped,
 * renews its leases, starts and stops partitions as the answer says, and acknowledges. No handler runs on it, so a slow
 * one costs no lease.
 */
final class Worker extends Task {
    private final Launcher launcher;
    private final String subscription;
    private final Function<Stop, Delivery> deliveries;
    private final Membership membership;

    /** In the order of their leases. */
    private final List<Share> shares = new CopyOnWriteArrayList<>();

    private final AtomicReference<@Nullable TailraceException> failure = new AtomicReference<>();
    private final Semaphore news = new Semaphore(0);
    private volatile boolean leaving;
    private int turn;

    Worker(Launcher launcher, String subscription, Function<Stop, Delivery> deliveries) {
        super("tailrace-" + subscription);
        this.launcher = launcher;
        this.subscription = subscription;
        this.deliveries = deliveries;
        membership = new Membership(launcher.client().replicas(), subscription);
    }

    @Override
    public Optional<Position> position() {
        return Optional.empty();
    }

    @Override
    public void cancel() {
        leaving = true;
        shares.forEach(Share::cancel);
        news.release();
    }

    @Override
    boolean isCaller() {
        return super.isCaller() || shares.stream().anyMatch(Share::isCaller);
    }

    @Override
    void report(TailraceException cause) {
        launcher.listener().onFailure(cause);
    }

    @Override
    boolean follow() throws InterruptedException {
        try {
            for (Optional<Duration> pause = attempt(); pause.isPresent(); pause = attempt()) {
                if (news.tryAcquire(pause.get().toNanos(), TimeUnit.NANOSECONDS)) {
                    news.drainPermits();
                }
            }
        } catch (TailraceException refused) {
            fail(refused);
        } finally {
            shares.forEach(Share::surrender);
            while (!shares.stream().allMatch(Share::isOver)) {
                news.acquireUninterruptibly();
            }
        }
        TailraceException cause = failure.get();
        if (cause != null) {
            throw cause;
        }
        return false;
    }

    /** Returns how long to wait for the next round, or nothing when the worker has left. */
    private Optional<Duration> attempt() {
        if (leaving && !membership.hasJoined()) {
            return Optional.empty();
        }
        try (Membership.Round round = membership.round(!shares.isEmpty())) {
            return run(round);
        } catch (UnavailableException e) {
            Duration delay = membership.failOver();
            boolean triedAll = membership.hasTriedAll();
            if (triedAll && launcher.failFast() && !membership.hasJoined()) {
                throw e;
            }
            // Leases that cannot be given back expire, and the next holder repeats what was not acknowledged.
            if (triedAll && leaving && shares.stream().allMatch(Share::isOver)) {
                return Optional.empty();
            }
            if (!Failures.isPlanned(e) || triedAll) {
                tell(() -> launcher.listener().onReconnect(e, delay));
            }
            return Optional.of(delay);
        }
    }

    private Optional<Duration> run(Membership.Round round) {
        boolean leaves = leaving;
        for (Share share : List.copyOf(shares)) {
            if (leaves) {
                share.surrender();
            }
            if (share.isOver()) {
                acknowledge(round, share);
                shares.remove(share);
            }
        }
        List<Long> held = shares.stream()
                .filter(share -> !share.isLost())
                .map(Share::token)
                .toList();
        Membership.Term term = round.join(held, leaves);
        if (leaves && shares.isEmpty()) {
            return Optional.empty();
        }
        obey(term);
        // Renewal comes first. Whoever is not reached in time is first in the next round.
        for (int i = 0; i < shares.size() && (i == 0 || !term.untilRenewal().isNegative()); i++) {
            turn = (turn + 1) % shares.size();
            acknowledge(round, shares.get(turn));
        }
        return Optional.of(term.untilRenewal());
    }

    private void obey(Membership.Term term) {
        Map<Long, Lease> leases = term.leases().stream().collect(Collectors.toMap(Lease::getToken, lease -> lease));
        term.leases().stream()
                .filter(Lease::hasRequest)
                .forEach(lease -> shares.add(new Share(launcher, subscription, lease, deliveries)));
        Set<Integer> busy = new HashSet<>();
        for (Share share : shares) {
            Lease lease = leases.get(share.token());
            // A handler may still be at work under an earlier lease of the partition. The new one waits for it.
            boolean first = busy.add(share.partition());
            if (lease == null) {
                share.lose();
            } else if (lease.getSurrender() || leaving) {
                share.surrender();
            } else {
                share.renew(term.end());
                if (first) {
                    share.begin(this::fail, news::release);
                }
            }
        }
    }

    private void acknowledge(Membership.Round round, Share share) {
        share.acknowledge(position -> round.acknowledge(share.partition(), share.token(), position));
    }

    private void fail(TailraceException cause) {
        failure.compareAndSet(null, cause);
        cancel();
    }
}
