package dev.tailrace.service.catalog;

import dev.tailrace.service.position.Lsn;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * A captured table.
 *
 * @param hidden whether the login may not even see its name, in which case the name is its change table's
 * @param captures its one or two instances, oldest first
 * @param ddl the recorded statements that altered it, in order
 */
public record Table(int id, TableName name, boolean hidden, List<Capture> captures, List<Alteration> ddl) {
    /**
     * An instance and its low-water mark.
     *
     * @param start the lowest LSN for which it is complete; {@link Lsn#MAX} until that is known
     * @param whole whether it still has everything since it was enabled
     */
    public record Capture(Instance instance, Lsn start, boolean whole) {}

    public record Alteration(Lsn lsn, int instanceId) {}

    /** The capture that reaches furthest back. */
    public Capture oldest() {
        return Collections.min(captures, Comparator.comparing(Capture::start));
    }

    /** Whether one of its capture instances is named as if the table once had that name. */
    public boolean wasNamed(NamePattern former) {
        return captures.stream()
                .anyMatch(capture ->
                        former.matchesDefaultInstance(capture.instance().name()));
    }

    /** Whether it still has everything since its first instance was enabled. A whole second one does not show that. */
    public boolean isWhole() {
        return captures.get(0).whole();
    }

    public Lsn start() {
        return oldest().start();
    }

    public boolean covers(Lsn lsn) {
        return !start().isAfter(lsn);
    }

    /** The instance from which a commit is read: the newest that covers it, or else the first that will. */
    public Instance instanceAt(Lsn lsn) {
        for (int i = captures.size() - 1; i >= 0; i--) {
            if (!captures.get(i).start().isAfter(lsn)) {
                return captures.get(i).instance();
            }
        }
        return oldest().instance();
    }
}
