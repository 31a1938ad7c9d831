package dev.tailrace.client;

/** Whether a row has a value for a column, and if not, why. */
public enum Presence {
    VALUE,
    /** SQL NULL. */
    NULL,
    /** CDC did not record it: a computed or dropped column, or the old value of a text, ntext or image column. */
    UNAVAILABLE,
    /** The subscriber's view leaves it out. */
    OMITTED;

    /** Whether the row says what the column holds, which may be NULL. */
    public boolean isKnown() {
        return this == VALUE || this == NULL;
    }
}
