package dev.tailrace.service.source;

import dev.tailrace.service.loop.Loop;
import dev.tailrace.service.loop.Steps;
import io.smallrye.mutiny.Uni;
import java.time.Duration;

/** Holds bulk reads to a number of rows a second, by pausing after each for as long as its rows are worth. */
final class Throttle {
    private final Loop loop;
    private final int rowsPerSecond;
    private long freeAt;

    Throttle(Loop loop, int rowsPerSecond) {
        this.loop = loop;
        this.rowsPerSecond = rowsPerSecond;
        freeAt = loop.nanos();
    }

    /** At most a second's worth, so that the load is even. */
    int maxRows() {
        return rowsPerSecond == 0 ? Integer.MAX_VALUE : rowsPerSecond;
    }

    Uni<Void> ready() {
        long wait = freeAt - loop.nanos();
        return wait > 0 ? loop.sleep(Duration.ofNanos(wait)) : Steps.done();
    }

    void spend(int rows) {
        if (rowsPerSecond != 0) {
            freeAt = loop.nanos() + Math.max(0, freeAt - loop.nanos()) + rows * 1_000_000_000L / rowsPerSecond;
        }
    }
}
