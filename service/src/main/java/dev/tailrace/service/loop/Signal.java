package dev.tailrace.service.loop;

import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.UniEmitter;
import java.util.LinkedHashSet;
import java.util.Set;

/** Wakes whoever is waiting at the time. Confined to one {@link Loop}. */
public final class Signal {
    private Set<UniEmitter<? super Void>> waiting = new LinkedHashSet<>();

    public Uni<Void> next() {
        return Uni.createFrom().emitter(waiter -> {
            waiting.add(waiter);
            waiter.onTermination(() -> waiting.remove(waiter));
        });
    }

    public void fire() {
        Set<UniEmitter<? super Void>> woken = waiting;
        waiting = new LinkedHashSet<>();
        woken.forEach(waiter -> waiter.complete(null));
    }
}
