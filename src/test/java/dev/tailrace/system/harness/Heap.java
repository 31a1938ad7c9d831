package dev.tailrace.system.harness;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A class histogram of a service's live objects. */
public record Heap(String histogram) {
    private static final Pattern TOTAL = Pattern.compile("Total +\\d+ +(\\d+)");
    private static final Pattern SUBSCRIPTIONS =
            Pattern.compile("(\\d+) +\\d+ +dev\\.tailrace\\.service\\.subscription\\.Subscription\\s");

    public long bytes() {
        return Long.parseLong(
                TOTAL.matcher(histogram).results().findFirst().orElseThrow().group(1));
    }

    public int subscriptions() {
        Matcher line = SUBSCRIPTIONS.matcher(histogram);
        return line.find() ? Integer.parseInt(line.group(1)) : 0;
    }
}
