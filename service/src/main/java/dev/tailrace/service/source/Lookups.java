package dev.tailrace.service.source;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_POSITION_EXPIRED;

import dev.tailrace.service.capture.Commit;
import dev.tailrace.service.catalog.Grants;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.catalog.Table;
import dev.tailrace.service.encoding.Messages;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.position.Cursor;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.selection.Selection;
import dev.tailrace.service.view.Scope;
import dev.tailrace.v1.TimeRelation;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Answers questions about a source that need no subscription. */
public final class Lookups {
    private Lookups() {}

    /** Returns nothing while capture has not got past the time, since later commits could still change the answer. */
    public static Uni<Optional<Commit>> commitNear(Source source, Instant time, TimeRelation relation) {
        boolean larger = relation == TimeRelation.TIME_RELATION_SMALLEST_GREATER_THAN
                || relation == TimeRelation.TIME_RELATION_SMALLEST_GREATER_THAN_OR_EQUAL;
        boolean equalIsLater = relation == TimeRelation.TIME_RELATION_SMALLEST_GREATER_THAN_OR_EQUAL
                || relation == TimeRelation.TIME_RELATION_LARGEST_LESS_THAN;
        return source.readChecked((session, catalog) -> session.head(Cursor.ORIGIN)
                .chain(head -> session.firstCommitSince(equalIsLater ? time : time.plusNanos(1))
                        .chain(later -> {
                            if (later.isEmpty()) {
                                return Steps.just(Optional.of(head.commit())
                                        .filter(newest -> !larger && !newest.equals(Commit.ORIGIN)));
                            }
                            return session.commitBefore(later.get().lsn()).map(earlier -> {
                                if (earlier.filter(commit -> catalog.retains(commit.lsn()))
                                        .isEmpty()) {
                                    throw new TailraceException(
                                            ERROR_REASON_POSITION_EXPIRED,
                                            "%s is not within what source '%s' retains, which starts at %s. Ask for a later time."
                                                    .formatted(
                                                            time,
                                                            source.name(),
                                                            later.get().committed()));
                                }
                                return larger ? later : earlier;
                            });
                        })));
    }

    public static Uni<Optional<Commit>> commitAt(Source source, Lsn lsn) {
        return source.read(session -> session.commits(lsn, lsn, 1))
                .map(found -> found.stream().findFirst());
    }

    /** From the first commit that is not wholly behind the cursor, to the head. It costs a statement unless that is zero. */
    public static Uni<Optional<Duration>> lag(Source source, Cursor cursor) {
        Commit head = source.tailer().head();
        if (source.tailer().problem().isPresent()) {
            return Steps.just(Optional.empty());
        }
        if (!head.after().isAfter(cursor)) {
            return Steps.just(Optional.of(Duration.ZERO));
        }
        return source.read(session -> session.commitAtOrAfter(cursor.at().nextLsn()))
                .map(next -> next.map(commit -> Duration.between(commit.committed(), head.committed())))
                .onFailure(TailraceException.class)
                .recoverWithItem(Optional.empty());
    }

    public static Uni<List<dev.tailrace.v1.Table>> tables(Source source, Selection selection) {
        return source.readChecked((session, catalog) -> session.head(Cursor.ORIGIN)
                .chain(head -> {
                    List<Table> tables = selection.require(catalog);
                    List<Lsn> starts =
                            tables.stream().map(Table::start).distinct().toList();
                    return Steps.each(starts, session::commitAtOrAfter)
                            .map(firsts -> tables.stream()
                                    .map(table -> describe(
                                            table,
                                            firsts.get(starts.indexOf(table.start())),
                                            head.commit(),
                                            selection.grants()))
                                    .toList());
                }));
    }

    private static dev.tailrace.v1.Table describe(Table table, Optional<Commit> first, Commit head, Grants grants) {
        Instance newest = table.instanceAt(Lsn.MAX);
        Scope scope = new Scope(newest, grants);
        dev.tailrace.v1.Table.Builder described = dev.tailrace.v1.Table.newBuilder()
                .setSchema(scope.schema(scope.columns()))
                .setProblem(newest.problem().orElse(""));
        first.filter(commit -> !commit.lsn().isAfter(head.lsn()))
                .ifPresent(
                        commit -> described.setEarliest(Messages.point(commit)).setLatest(Messages.point(head)));
        return described.build();
    }
}
