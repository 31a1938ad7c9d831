package dev.tailrace.testing;

/** A broken guarantee. */
public final class Violation extends AssertionError {
    private static final long serialVersionUID = 1L;

    private final Guarantee guarantee;

    Violation(Guarantee guarantee, String what) {
        super("Not " + guarantee + ": " + what);
        this.guarantee = guarantee;
    }

    public Guarantee guarantee() {
        return guarantee;
    }
}
