package dev.tailrace.service.source;

/** Running totals for the metrics, added to once a segment or message and never once a change. Confined to one loop. */
public final class Tally {
    private long segmentsAsked;
    private long segmentsRead;
    private long changesRead;
    private long changesSent;
    private long bytesSent;

    void askedForSegment() {
        segmentsAsked++;
    }

    void readSegment(int changes) {
        segmentsRead++;
        changesRead += changes;
    }

    public void sentChanges(int changes) {
        changesSent += changes;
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
