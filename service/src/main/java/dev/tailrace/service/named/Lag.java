package dev.tailrace.service.named;

import dev.tailrace.service.capture.Commit;
import dev.tailrace.service.encoding.Messages;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.position.Cursor;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.position.PositionFormat;
import dev.tailrace.service.source.Source;
import dev.tailrace.service.state.Leases;
import dev.tailrace.v1.LogPoint;
import dev.tailrace.v1.PartitionState;
import dev.tailrace.v1.Start;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** Describes how far each partition of a subscription has got. */
final class Lag {
    private Lag() {}

    /** A source that is down, or no longer configured, only leaves the times out. */
    static Uni<List<PartitionState>> describe(Optional<Source> source, List<Leases.Stored> partitions) {
        List<Lsn> lsns = partitions.stream()
                .flatMap(each -> lsn(each).stream())
                .distinct()
                .toList();
        return source.map(reachable -> reachable.loop().call(() -> commits(reachable, lsns)))
                .orElse(Steps.just(new TreeMap<>()))
                .map(commits ->
                        partitions.stream().map(each -> describe(each, commits)).toList());
    }

    /** The commits that are retained, and the head. */
    private static Uni<NavigableMap<Lsn, Commit>> commits(Source source, List<Lsn> lsns) {
        NavigableMap<Lsn, Commit> commits = new TreeMap<>();
        if (source.tailer().problem().isPresent()) {
            return Steps.just(commits);
        }
        return source.read(session -> Steps.each(lsns, lsn -> session.commits(lsn, lsn, 1))
                        .invoke(found ->
                                found.forEach(each -> each.forEach(commit -> commits.put(commit.lsn(), commit))))
                        .chain(() -> session.head(Cursor.ORIGIN)))
                .invoke(head -> commits.put(head.commit().lsn(), head.commit()))
                .replaceWith(commits)
                .onFailure(TailraceException.class)
                .recoverWithItem(new TreeMap<>());
    }

    private static PartitionState describe(Leases.Stored stored, NavigableMap<Lsn, Commit> commits) {
        PartitionState.Builder state = PartitionState.newBuilder()
                .setIndex(stored.partition())
                .setPosition(stored.start().getPosition())
                .setWorker(stored.worker().orElse(""));
        lsn(stored).ifPresent(lsn -> {
            state.setAcknowledged(LogPoint.newBuilder().setLsn(lsn.toString()));
            Commit commit = commits.get(lsn);
            if (commit != null) {
                Duration lag = Duration.between(
                        commit.committed(), commits.lastEntry().getValue().committed());
                state.setAcknowledged(Messages.point(commit))
                        .setLag(Messages.duration(lag.isNegative() ? Duration.ZERO : lag));
            }
        });
        return state.build();
    }

    private static Optional<Lsn> lsn(Leases.Stored stored) {
        return Optional.of(stored.start())
                .filter(Start::hasPosition)
                .map(start -> PositionFormat.parse(start.getPosition()).cursor())
                .filter(cursor -> !cursor.isOrigin())
                .map(Cursor::lsn);
    }
}
