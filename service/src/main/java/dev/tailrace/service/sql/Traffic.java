package dev.tailrace.service.sql;

/** What a pool has asked of its database so far. Confined to the pool's loop. */
public final class Traffic {
    long statements;
    long failures;
    long logins;

    Traffic() {}

    public long statements() {
        return statements;
    }

    /** Statements and logins that failed. */
    public long failures() {
        return failures;
    }

    public long logins() {
        return logins;
    }
}
