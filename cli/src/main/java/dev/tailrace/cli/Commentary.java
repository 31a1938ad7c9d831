package dev.tailrace.cli;

import dev.tailrace.client.Ddl;
import dev.tailrace.client.Listener;
import dev.tailrace.client.SnapshotProgress;
import dev.tailrace.client.SourceStatus;
import dev.tailrace.client.TailraceException;
import dev.tailrace.client.UnavailableException;
import java.time.Duration;
import java.util.List;

/** Tells standard error about everything in a stream that is not a change. */
final class Commentary implements Listener {
    private static final int BAR_WIDTH = 20;
    private static final String ERASE_LINE = "\r\033[K";

    private final Terminal terminal;
    private final List<String> opening;
    private boolean connected;
    private boolean interrupted;
    private boolean troubled;
    private boolean barShowing;
    private String lastStep = "";

    /** The opening lines wait for the first connection, so that a refused request prints only its error. */
    Commentary(Terminal terminal, List<String> opening) {
        this.terminal = terminal;
        this.opening = opening;
    }

    /** Takes the progress bar off the screen. */
    synchronized void makeRoom() {
        if (barShowing) {
            terminal.err().print(ERASE_LINE);
            barShowing = false;
        }
    }

    synchronized void say(String line) {
        makeRoom();
        terminal.note(line);
    }

    @Override
    public synchronized void onConnected(String endpoint) {
        if (!connected) {
            opening.forEach(this::say);
        } else if (interrupted) {
            say("Reconnected to " + endpoint);
        }
        connected = true;
        interrupted = false;
    }

    @Override
    public void onAssigned(int partition) {
        say("Working on partition " + partition);
    }

    @Override
    public void onReleased(int partition) {
        say("Stopped partition " + partition);
    }

    @Override
    public synchronized void onReconnect(UnavailableException cause, Duration delay) {
        if (connected) {
            interrupted = true;
            say("Reconnecting in " + delay.toMillis() + " ms after " + cause.getMessage());
        }
    }

    @Override
    public void onClear(String table) {
        say("Snapshot of " + table + " begins: clear any copy of it");
    }

    @Override
    public void onDdl(Ddl ddl) {
        say("DDL on " + ddl.table() + " at " + ddl.lsn() + ": " + ddl.command());
    }

    @Override
    public synchronized void onSourceStatus(SourceStatus status) {
        boolean wasTroubled = troubled;
        troubled = !status.problem().isEmpty() || status.capture() == SourceStatus.Capture.STALLED;
        if (!status.problem().isEmpty()) {
            say("The source has a problem: " + status.problem());
        } else if (troubled) {
            say("SQL Server's capture job has stalled. Changes wait in the log until it runs again");
        } else if (wasTroubled) {
            say("The source has recovered");
        }
    }

    @Override
    public synchronized void onSnapshotProgress(SnapshotProgress progress) {
        boolean copying = progress.phase() == SnapshotProgress.Phase.COPYING;
        long total = Math.max(progress.estimatedRows(), progress.rowsDone());
        int filled = copying ? (int) (BAR_WIDTH * progress.rowsDone() / Math.max(1, total)) : BAR_WIDTH;
        String bar = "Snapshot [" + "#".repeat(filled) + "-".repeat(BAR_WIDTH - filled) + "] " + progress.rowsDone()
                + switch (progress.phase()) {
                    case COPYING -> " of about " + total + " rows";
                    case COPIED -> " rows copied, waiting for capture";
                    case CONSISTENT -> " rows, consistent";
                };
        String step = progress.phase() + " " + filled;
        if (copying && terminal.interactive()) {
            terminal.err().print(ERASE_LINE + bar);
            barShowing = true;
        } else if (!step.equals(lastStep)) {
            say(bar);
        }
        lastStep = step;
    }

    @Override
    public void onFailure(TailraceException failure) {
        makeRoom();
    }
}
