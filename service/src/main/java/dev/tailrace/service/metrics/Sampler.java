package dev.tailrace.service.metrics;

import io.smallrye.mutiny.Uni;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Takes one sample at a time, so that scrapes do not pile up behind a slow database. */
final class Sampler {
    private final Supplier<Uni<Void>> sample;
    private CompletableFuture<Void> latest = CompletableFuture.completedFuture(null);

    Sampler(Supplier<Uni<Void>> sample) {
        this.sample = sample;
    }

    synchronized CompletableFuture<Void> refresh() {
        if (latest.isDone()) {
            latest = sample.get().subscribeAsCompletionStage();
        }
        return latest;
    }
}
