package dev.tailrace.sandbox.engine;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.types.Errors;
import java.util.HashMap;
import java.util.Map;

/** The failures that {@code sandbox.fail_next} has ordered, by the start of an application's name. */
final class Faults {
    private record Fault(int number, long remaining) {}

    private final Map<String, Fault> ordered = new HashMap<>();

    synchronized void order(String application, int number, long count) {
        ordered.put(application, new Fault(number, count));
    }

    synchronized void strike(String application) {
        for (var entry : ordered.entrySet()) {
            Fault fault = entry.getValue();
            if (fault.remaining > 0 && application.startsWith(entry.getKey())) {
                entry.setValue(new Fault(fault.number, fault.remaining - 1));
                throw fault.number == 1205
                        ? Errors.deadlock()
                        : new SqlError(fault.number, "Error " + fault.number + ", as ordered by sandbox.fail_next.");
            }
        }
    }
}
