package dev.tailrace.system.harness;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Waiting that a loaded machine does not outlast. */
public final class Wait {
    public static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("tailrace.patience", 120));

    private Wait() {}

    public static ConditionFactory await(String what) {
        return Awaitility.await(what)
                .atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .pollInSameThread()
                .dontCatchUncaughtExceptions();
    }
}
