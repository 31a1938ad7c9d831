package dev.tailrace.client.admin;

import java.util.List;

/**
 * The T-SQL that makes a change. It has no steps when the database is as asked.
 *
 * @param notes what it could not check, or leaves undone
 * @param script the notes and steps, for sqlcmd or Management Studio
 * @param confirmation empty unless a step has a loss
 */
public record Plan(List<Step> steps, List<String> notes, String script, String confirmation) {
    /**
     * One batch.
     *
     * @param loss what it destroys; empty if nothing
     * @param hurts whom that is known to hurt
     * @param premature it retires an instance that is still needed
     */
    public record Step(String description, String sql, String loss, List<KnownSubscriber> hurts, boolean premature) {}

    public boolean destroys() {
        return !confirmation.isEmpty();
    }
}
