package dev.tailrace.client;

/** Where a change stands in its stream. */
public interface Origin {
    /** Returns the position that resumes just after the change. */
    Position position();

    Sequence sequence();

    Transaction transaction();
}
