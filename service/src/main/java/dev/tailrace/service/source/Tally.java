package dev.tailrace.service.source;

import java.util.HashMap;
import java.util.Map;

/** Running totals for the metrics, added to once a segment or message and never once a change. Confined to one loop. */
public final class Tally {
    private long segmentsAsked;
    private long segmentsRead;
    private long changesRead;
    private long changesSent;
    private long bytesSent;
    private Map<String, Long> lately = new HashMap<>();

    void askedForSegment() {
        segmentsAsked++;
    }

    void readSegment(int changes) {
        segmentsRead++;
        changesRead += changes;
    }

    public void sentChanges(String caller, int changes) {
        changesSent += changes;
        lately.merge(caller, (long) changes, Long::sum);
    }

    /** The changes that each caller was sent since the last call. */
    public Map<String, Long> takeSentByCaller() {
        Map<String, Long> taken = lately;
        lately = new HashMap<>();
        return taken;
    }

    public void sentBytes(int bytes) {
        bytesSent += bytes;
    }

    public long segmentsAsked() {
        return segmentsAsked;
    }

    public long segmentsRead() {
        return segmentsRead;
    }

    public long changesRead() {
        return changesRead;
    }

    public long changesSent() {
        return changesSent;
    }

    public long bytesSent() {
        return bytesSent;
    }
}
