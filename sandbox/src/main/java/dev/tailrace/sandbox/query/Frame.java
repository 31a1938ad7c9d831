package dev.tailrace.sandbox.query;

/** The state of one run of a statement. Each table in it, at any depth, has a slot that holds its current row. */
public final class Frame {
    public final Object[][] rows;

    final Variable[] variables;

    /** What is worked out once in a run. */
    final Object[] memos;

    Frame(int slots, Variable[] variables, int memos) {
        this.rows = new Object[slots][];
        this.variables = variables;
        this.memos = new Object[memos];
    }
}
