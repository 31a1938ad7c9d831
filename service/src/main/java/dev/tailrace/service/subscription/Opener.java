package dev.tailrace.service.subscription;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_INVALID_REQUEST;

import dev.tailrace.service.capture.CaptureSession;
import dev.tailrace.service.capture.Commit;
import dev.tailrace.service.catalog.Catalog;
import dev.tailrace.service.catalog.Grants;
import dev.tailrace.service.catalog.Table;
import dev.tailrace.service.encoding.Messages;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.feed.Ending;
import dev.tailrace.service.feed.Feed;
import dev.tailrace.service.feed.LogFeed;
import dev.tailrace.service.feed.Opening;
import dev.tailrace.service.feed.Starts;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.net.NetFeed;
import dev.tailrace.service.position.Cursor;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.position.Position;
import dev.tailrace.service.position.PositionFormat;
import dev.tailrace.service.position.Roster;
import dev.tailrace.service.selection.Coverage;
import dev.tailrace.service.selection.Gaps;
import dev.tailrace.service.selection.Selection;
import dev.tailrace.service.snapshot.SnapshotFeed;
import dev.tailrace.service.source.Source;
import dev.tailrace.service.view.Views;
import dev.tailrace.v1.End;
import dev.tailrace.v1.Start;
import dev.tailrace.v1.SubscribeRequest;
import io.smallrye.mutiny.Uni;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Checks a request, proves its start against the database, and puts together the feed that serves it. */
final class Opener {
    private static final String NOT_SELECTED =
            "The tables to snapshot must be among the selected ones, and at least one.";

    private final Source source;
    private final SubscribeRequest request;
    private final boolean asRecorded;
    private final Selection selection;
    private final Optional<Position> position;
    private final Ending ending = new Ending();

    private record Proved(Coverage coverage, Opening opening, Optional<Position.Copying> snapshot) {}

    /** Throws if the request is wrong in itself. */
    Opener(Source source, SubscribeRequest request, Grants grants, boolean asRecorded) {
        this.source = source;
        this.asRecorded = asRecorded;
        this.request = request;
        selection = Selection.of(source.name(), request, grants);
        Start start = request.getStart();
        position = start.hasPosition() ? Optional.of(PositionFormat.parse(start.getPosition())) : Optional.empty();
        End end = request.getEnd();
        boolean copies = start.hasSnapshot()
                || request.getSnapshotTablesCount() > 0
                || task(Position.Copying.class).isPresent();
        refuse(
                start.getKindCase() == Start.KindCase.KIND_NOT_SET,
                "A start is required: a position, an LSN, a time, earliest, now or snapshot.");
        refuse(
                copies && (end.hasLsn() || end.hasTime()),
                "A snapshot shows the tables as they are now, so it can end only at caught-up.");
        refuse(copies && request.getNetChanges(), "Net changes cannot be combined with a snapshot.");
        refuse(
                request.getSnapshotTablesCount() > 0 && start.hasTime(),
                "Tables can be snapshotted from a position or an LSN, but not from a time.");
        refuse(
                request.getNetChanges() && end.getKindCase() == End.KindCase.KIND_NOT_SET,
                "Net changes need an end: an LSN, a time or caught-up.");
        refuse(
                !request.getNetChanges() && task(Position.Netting.class).isPresent(),
                "The position is from the middle of net changes. Ask for net changes again.");
        refuse(
                task(Position.Netting.class).isPresent() && !hasSameSelection(),
                "The position is from the middle of net changes. Select the same tables again.");
        refuse(
                start.hasTime()
                        && end.hasTime()
                        && Messages.instant(end.getTime()).isBefore(Messages.instant(start.getTime())),
                "The end time is before the start time.");
        if (end.hasLsn()) {
            ending.at(Lsn.parse(end.getLsn()));
            refuse(
                    startLsn().filter(lsn -> lsn.isAfter(ending.last())).isPresent(),
                    "The end LSN is before the start LSN.");
        }
        startLsn();
        if (position.filter(at -> at.context().source() != LogFeed.sourceHash(source.name()))
                .isPresent()) {
            throw Starts.diverged(source.name(), "is not the source that gave this position");
        }
    }

    private static void refuse(boolean wrong, String message) {
        if (wrong) {
            throw new TailraceException(ERROR_REASON_INVALID_REQUEST, message);
        }
    }

    private Optional<Lsn> startLsn() {
        Start start = request.getStart();
        return start.hasAtLsn() || start.hasAfterLsn()
                ? Optional.of(Lsn.parse(start.hasAtLsn() ? start.getAtLsn() : start.getAfterLsn()))
                : Optional.empty();
    }

    private <T extends Position.Task> Optional<T> task(Class<T> kind) {
        return position.map(at -> at.context().task()).filter(kind::isInstance).map(kind::cast);
    }

    private boolean hasSameSelection() {
        return position.filter(at -> at.context().selection() == selection.hash())
                .isPresent();
    }

    /** The feed has joined the source's readers, and must be closed. */
    Uni<Feed> open() {
        return source.readChecked(this::prove)
                .chain(proved -> source.tailer()
                        // This poll also shows that what is cached belongs to the history that was just proved.
                        .freshHead()
                        .chain(head -> assemble(proved, head)));
    }

    private Uni<Proved> prove(CaptureSession session, Catalog catalog) {
        Coverage coverage = new Coverage(selection);
        List<Integer> asked = askedToCopy(catalog);
        Optional<Position.Copying> snapshot = snapshot(catalog, asked);
        snapshot.ifPresent(state -> coverage.setPaused(state.waiting()));
        return start(new Starts(source.name(), session, catalog, coverage), catalog, coverage)
                .call(() -> request.getEnd().hasTime() ? findEnd(session) : Steps.done())
                .map(opening -> {
                    coverage.check(catalog, opening.cursor().lsn());
                    refuse(!asked.stream().allMatch(coverage::isChosen), NOT_SELECTED);
                    return new Proved(coverage, opening, snapshot);
                });
    }

    private Uni<Opening> start(Starts starts, Catalog catalog, Coverage coverage) {
        Start start = request.getStart();
        return switch (start.getKindCase()) {
            case POSITION -> {
                Cursor cursor = task(Position.Netting.class)
                        .map(Position.Netting::from)
                        .orElse(position.orElseThrow().cursor());
                Roster roster = position.orElseThrow().context().roster();
                yield starts.resume(
                        cursor,
                        roster.horizon(),
                        mayLag -> proveTables(catalog, coverage, cursor.lsn(), roster, mayLag));
            }
            case AFTER_LSN ->
                starts.at(
                        startLsn().orElseThrow().next(),
                        startLsn().orElseThrow().toString());
            case AT_LSN ->
                starts.at(startLsn().orElseThrow(), startLsn().orElseThrow().toString());
            case TIME -> starts.since(Messages.instant(start.getTime()));
            case EARLIEST -> starts.earliest();
            case NOW, SNAPSHOT, KIND_NOT_SET -> starts.now();
        };
    }

    private void proveTables(Catalog catalog, Coverage coverage, Lsn lsn, Roster roster, boolean mayLag) {
        if (hasSameSelection()) {
            List<Integer> waiting =
                    task(Position.Copying.class).map(Position.Copying::waiting).orElse(List.of());
            coverage.resume(catalog, lsn, roster, waiting, mayLag);
        } else {
            coverage.requireCovering(catalog, lsn, Gaps.place(lsn));
        }
    }

    /** A position may follow tables that were renamed out of its selection, which only its roll call can tell. */
    private List<Integer> askedToCopy(Catalog catalog) {
        if (request.getSnapshotTablesCount() == 0 && !request.getStart().hasSnapshot()) {
            return List.of();
        }
        Selection asked = request.getStart().hasSnapshot()
                ? selection
                : Selection.ofNames(source.name(), request.getSnapshotTablesList(), selection.grants());
        List<Integer> ids = asked.require(catalog).stream().map(Table::id).toList();
        boolean mayBeSelected =
                hasSameSelection() || selection.match(catalog).keySet().containsAll(ids);
        refuse(request.getSnapshotTablesCount() > 0 && (ids.isEmpty() || !mayBeSelected), NOT_SELECTED);
        return ids;
    }

    /** The position's unfinished snapshot, with the tables that this request adds to it. */
    private Optional<Position.Copying> snapshot(Catalog catalog, List<Integer> ids) {
        Set<Integer> selected = selection.match(catalog).keySet();
        Optional<Position.Copying> unfinished = task(Position.Copying.class)
                .map(state -> state.keeping(id -> hasSameSelection() || selected.contains(id)))
                // Tables that have gone since are the business of the checks on coverage.
                .map(state -> ids.isEmpty()
                        ? state
                        : state.keeping(id -> catalog.table(id).isPresent()));
        return ids.isEmpty() && !request.getStart().hasSnapshot()
                ? unfinished
                : Optional.of(unfinished.orElse(Position.Copying.NONE).asking(ids));
    }

    private Uni<Void> findEnd(CaptureSession session) {
        Instant time = Messages.instant(request.getEnd().getTime());
        ending.before(time);
        return session.firstCommitSince(time)
                .invoke(first -> ending.observe(first.stream().toList()))
                .replaceWithVoid();
    }

    private Uni<Feed> assemble(Proved proved, Commit head) {
        boolean untilCaughtUp = request.getEnd().hasCaughtUp();
        Optional<Position.Netting> netting = task(Position.Netting.class);
        Ending end = netting.isPresent() ? new Ending() : ending;
        netting.ifPresent(range -> end.at(range.to().lsn()));
        if (untilCaughtUp && netting.isEmpty() && proved.snapshot().isEmpty()) {
            end.at(head.lsn());
        }
        Opening opening = proved.opening();
        LogFeed log = new LogFeed(
                source,
                proved.coverage(),
                opening,
                end,
                request.getNetChanges() ? Views.Stage.SELECT : Views.Stage.ALL,
                asRecorded);
        return log.prove(opening.catalog(), opening.cursor().lsn())
                .chain(views -> {
                    if (request.getNetChanges()) {
                        NetFeed.validate(views);
                        return Steps.<Feed>just(new NetFeed(source, log, position.filter(at -> netting.isPresent())));
                    }
                    return proved.snapshot()
                            .map(state -> new SnapshotFeed(source, log, state, untilCaughtUp))
                            .map(feed -> feed.validate(opening.catalog()).<Feed>replaceWith(feed))
                            .orElse(Steps.just(log));
                })
                .invoke(() -> source.join(log));
    }
}
