package dev.tailrace.service.simulation;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_CAPTURE_INTERRUPTED;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_HISTORY_DIVERGED;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_POSITION_EXPIRED;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_TABLE_NOT_FOUND;

import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.position.Coordinate;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.position.Position;
import dev.tailrace.v1.Start;
import dev.tailrace.v1.SubscribeRequest;
import java.util.Optional;
import java.util.Set;

/** Decides from the state of the database whether an error that ended a call was called for. */
final class Alarms {
    private final Cluster cluster;
    private final Wish wish;
    private final SubscribeRequest call;
    private final Optional<Position> position;
    private final boolean started;
    private final int eventsBefore;

    /**
     * @param position the last that the subscriber has
     * @param eventsBefore how many events every server had seen when the subscriber first called
     */
    Alarms(
            Cluster cluster,
            Wish wish,
            SubscribeRequest call,
            Optional<Position> position,
            boolean started,
            int eventsBefore) {
        this.cluster = cluster;
        this.wish = wish;
        this.call = call;
        this.position = position;
        this.started = started;
        this.eventsBefore = eventsBefore;
    }

    boolean justify(TailraceException error) {
        Optional<String> named = error.table().map(UserTable::firstName);
        if (named.filter(table -> !wish.filters.containsKey(table)).isPresent()) {
            return false;
        }
        boolean restored = cluster.histories().size() > 1;
        return switch (error.reason()) {
            case ERROR_REASON_HISTORY_DIVERGED -> restored && mayHaveSeenAnotherHistory();
            case ERROR_REASON_POSITION_EXPIRED -> restored || isCleanedUp(named.orElseThrow());
            case ERROR_REASON_CAPTURE_INTERRUPTED ->
                restored
                        || (wish.byPattern
                                        ? wish.filters.keySet()
                                        : named.map(Set::of).orElse(wish.filters.keySet()))
                                .stream().anyMatch(this::isInterrupted);
            case ERROR_REASON_TABLE_NOT_FOUND -> restored || (!started && mayBeUnknown(named.orElseThrow()));
            default -> false;
        };
    }

    private boolean mayHaveSeenAnotherHistory() {
        return call.getNetChanges()
                || position.isEmpty()
                || isCopying()
                || !cluster.primary().hasHad(position.get().cursor())
                || wasNotCapturedAgain(position.get().cursor().lsn());
    }

    /** A restore can keep a commit and undo its capture, which is not repeated if its table is disabled first. */
    private boolean wasNotCapturedAgain(Lsn lsn) {
        Server primary = cluster.primary();
        return primary.head().lsn().isAfter(lsn)
                && !primary.mapping.containsKey(lsn)
                && primary.instances().anyMatch(instance -> !instance.mark.isAfter(lsn));
    }

    private boolean isCopying() {
        return position.filter(at -> at.context().task() instanceof Position.Copying)
                .isPresent();
    }

    private boolean isCleanedUp(String name) {
        UserTable table = cluster.primary().table(name);
        return !table.covers(neededFrom())
                && (cluster.lostSince(name, eventsBefore)
                        || table.instances.stream().anyMatch(instance -> instance.mark.isAfter(instance.enabledAt)));
    }

    /** A start that says nothing of the tables needs them all to have been enabled by then. */
    private boolean isInterrupted(String name) {
        boolean bare = position.isEmpty() || (!started && call.getSnapshotTablesCount() > 0);
        UserTable table = cluster.primary().table(name);
        boolean lost = cluster.lostSince(name, eventsBefore);
        boolean halfway = position.filter(at ->
                        at.cursor().tableId() == table.id && at.cursor().at().operation() == Coordinate.BEFORE_UPDATE)
                .isPresent();
        return (halfway && (lost || table.instances.size() == 2))
                || (lost && (isCopying() || call.getNetChanges()))
                || (!table.covers(neededFrom()) && (bare || lost));
    }

    private boolean mayBeUnknown(String name) {
        return cluster.primary().table(name).instances.isEmpty()
                || cluster.lostSince(name, eventsBefore)
                || cluster.namedSince(name, eventsBefore);
    }

    private Lsn neededFrom() {
        if (position.isPresent()) {
            return position.get().context().task() instanceof Position.Netting range
                    ? range.from().lsn()
                    : position.get().cursor().lsn();
        }
        Start start = call.getStart();
        if (start.hasAtLsn() || start.hasAfterLsn()) {
            return start.hasAtLsn() ? Lsn.parse(start.getAtLsn()) : Lsn.parse(start.getAfterLsn());
        }
        // With a time or no start to go by, the service may rest on any commit that it has been shown.
        return Lsn.ZERO;
    }
}
