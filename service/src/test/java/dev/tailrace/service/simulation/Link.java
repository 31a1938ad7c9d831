package dev.tailrace.service.simulation;

import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import dev.tailrace.service.capture.CaptureSession;
import dev.tailrace.service.capture.CaptureSource;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** One replica's way to the database, and what can go wrong on it. */
final class Link implements CaptureSource {
    final VirtualLoop loop;
    final Cluster cluster;
    final CaptureJob job;
    /** How often each method of a session was called. */
    final Multiset<String> calls = TreeMultiset.create();
    /** Tables on which a read times out. */
    final Set<String> locked = new HashSet<>();

    Catalogs catalogs = new Catalogs(false);
    BiFunction<Link, Server, CaptureSession> sessions = FakeSession::new;
    /** Is told the name of a call just before the server does it, or a part of it. */
    Consumer<String> beforeCall = name -> {};

    Supplier<Duration> latency = () -> Duration.ofMillis(1);
    int pageRows = 1_000;
    /** Longer values come as a length, and are fetched in slices. */
    int inlineCharacters = 1_000;

    boolean mayReadScans = true;
    boolean usesSecondary;
    boolean down;

    Link(VirtualLoop loop, Cluster cluster, CaptureJob job) {
        this.loop = loop;
        this.cluster = cluster;
        this.job = job;
    }

    @Override
    public <T> Uni<T> read(Function<CaptureSession, Uni<T>> work) {
        return Uni.createFrom()
                .deferred(() ->
                        work.apply(sessions.apply(this, usesSecondary ? cluster.secondary() : cluster.primary())));
    }

    @Override
    public void close() {}
}
