package dev.tailrace.service.simulation;

import com.google.common.collect.Iterables;
import java.util.Collection;

/** The one source of chance in a run. */
final class Dice {
    private final java.util.SplittableRandom random;

    Dice(long seed) {
        random = new java.util.SplittableRandom(seed);
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    boolean oneIn(int times) {
        return below(times) == 0;
    }

    <T> T pick(Collection<T> choices) {
        return Iterables.get(choices, below(choices.size()));
    }

    int among(int... choices) {
        return choices[below(choices.length)];
    }
}
