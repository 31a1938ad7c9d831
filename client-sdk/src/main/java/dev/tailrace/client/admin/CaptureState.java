package dev.tailrace.client.admin;

import dev.tailrace.client.Lsn;
import java.util.List;
import java.util.Optional;

/**
 * How capture is set up in a database.
 *
 * @param jobs absent if there are none, or the service's login may not read them
 */
public record CaptureState(
        String database,
        String server,
        boolean enabled,
        Optional<JobSettings> jobs,
        List<Instance> instances,
        List<KnownSubscriber> subscribers) {
    /**
     * A capture instance.
     *
     * @param table empty if the service's login may not see it
     * @param superseded the table has a newer instance
     * @param neededBy the subscribers that have not reached the newer one
     */
    public record Instance(
            String table,
            String name,
            Optional<Lsn> start,
            List<String> columns,
            String role,
            boolean superseded,
            List<KnownSubscriber> neededBy) {}
}
