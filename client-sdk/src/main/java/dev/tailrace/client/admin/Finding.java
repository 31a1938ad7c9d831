package dev.tailrace.client.admin;

/**
 * The outcome of one of the doctor's checks.
 *
 * @param check a stable name, such as {@code capture-job}
 * @param script T-SQL for the fix, or empty
 */
public record Finding(String check, Verdict verdict, String summary, String fix, String script) {
    /** From best to worst. */
    public enum Verdict {
        OK,
        /** Nothing is known, as when the service's login may not look. */
        NOT_CHECKED,
        WARNING,
        /** Changes are not being captured, or cannot be read. */
        PROBLEM
    }
}
