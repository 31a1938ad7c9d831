package dev.tailrace.sandbox.query;

import org.jspecify.annotations.Nullable;

/** A compiled condition. */
public interface Test {
    /** Null stands for unknown. */
    @Nullable
    Boolean run(Frame frame);

    default boolean holds(Frame frame) {
        Boolean result = run(frame);
        return result != null && result;
    }
}
