package dev.tailrace.service.loop;

import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.function.Function;

/** Sequences of asynchronous steps. */
public final class Steps {
    private Steps() {}

    public static Uni<Void> done() {
        return Uni.createFrom().voidItem();
    }

    public static <T> Uni<T> just(T value) {
        return Uni.createFrom().item(value);
    }

    /** Runs the step for each item, one after another, and collects the results. */
    public static <T, R> Uni<List<R>> each(List<T> items, Function<T, Uni<R>> step) {
        return Multi.createFrom()
                .iterable(items)
                .onItem()
                .transformToUniAndConcatenate(step::apply)
                .collect()
                .asList();
    }
}
