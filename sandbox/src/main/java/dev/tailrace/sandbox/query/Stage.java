package dev.tailrace.sandbox.query;

import java.util.function.BooleanSupplier;

/** A step of a query, which puts row after row in the frame's slots. */
public interface Stage {
    /** Calls {@code next} for each row, and returns false if that asked to stop. */
    boolean run(Frame frame, BooleanSupplier next);

    default Stage where(Test test) {
        return (frame, next) -> run(frame, () -> !test.holds(frame) || next.getAsBoolean());
    }

    default void forEach(Frame frame, Runnable action) {
        run(frame, () -> {
            action.run();
            return true;
        });
    }
}
