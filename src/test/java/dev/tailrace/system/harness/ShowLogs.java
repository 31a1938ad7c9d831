package dev.tailrace.system.harness;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestWatcher;

/** Prints what the programs wrote during a test that failed. */
public final class ShowLogs implements BeforeEachCallback, TestWatcher {
    private static final int SHOWN_CHARACTERS = 4_000;

    private final Map<Program, Integer> writtenBefore = new HashMap<>();
    private int startedBefore;

    @Override
    public void beforeEach(ExtensionContext context) {
        writtenBefore.clear();
        startedBefore = Program.STARTED.size();
        Program.STARTED.stream()
                .filter(Program::isAlive)
                .forEach(program -> writtenBefore.put(program, program.out().length()));
    }

    @Override
    public void testFailed(ExtensionContext context, Throwable cause) {
        Program.STARTED.stream().skip(startedBefore).forEach(program -> writtenBefore.put(program, 0));
        writtenBefore.forEach((program, from) -> {
            String text = program.log().substring(from);
            if (!text.isBlank()) {
                System.err.printf(
                        "--- %s during %s (all of it is in target/logs)%n%s%n",
                        program,
                        context.getDisplayName(),
                        text.substring(0, Math.min(text.length(), SHOWN_CHARACTERS)));
            }
        });
    }
}
