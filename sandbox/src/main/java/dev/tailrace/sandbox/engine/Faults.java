package dev.tailrace.sandbox.engine;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.types.Errors;
import java.util.HashMap;
import java.util.Map;

/** The failures that {@code sandbox.fail_next} has ordered, by the start of an application's name. */
final class Faults {
    /** Of the requests that contain the text, the first {@code skip} pass and the next {@code count} fail. */
    record Fault(int number, long count, String containing, long skip) {}

    private final Map<String, Fault> ordered = new HashMap<>();
    private final Map<String, Long> met = new HashMap<>();

    synchronized void order(String application, Fault fault) {
        ordered.put(application, fault);
        met.remove(application);
    }

    synchronized void strike(String application, String request) {
        ordered.forEach((prefix, fault) -> {
            if (application.startsWith(prefix) && request.contains(fault.containing)) {
                long nth = met.merge(prefix, 1L, Long::sum) - fault.skip;
                if (nth > 0 && nth <= fault.count) {
                    throw fault.number == 1205
                            ? Errors.deadlock()
                            : new SqlError(
                                    fault.number, "Error " + fault.number + ", as ordered by sandbox.fail_next.");
                }
            }
        });
    }
}
