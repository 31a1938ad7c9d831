package dev.tailrace.service.feed;

import com.google.common.base.Throwables;
import dev.tailrace.service.capture.Commit;
import dev.tailrace.service.catalog.Catalog;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.position.Cursor;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.position.Position;
import dev.tailrace.service.position.Roster;
import dev.tailrace.service.segment.AnchorLost;
import dev.tailrace.service.segment.Segment;
import dev.tailrace.service.selection.Coverage;
import dev.tailrace.service.selection.Selection;
import dev.tailrace.service.source.Fence;
import dev.tailrace.service.source.Segments;
import dev.tailrace.service.source.Source;
import dev.tailrace.service.source.Tailer;
import dev.tailrace.service.view.Filtered;
import dev.tailrace.service.view.Views;
import dev.tailrace.v1.Batch;
import dev.tailrace.v1.TableSelection;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * Follows a source's log from a cursor. Between two calls it holds nothing but that cursor: each batch is cut afresh
 * from whatever segment the source has for it.
 */
public final class LogFeed implements Feed, Segments.Reader {
    private static final Duration FENCE_POLL = Duration.ofSeconds(1);

    private final Source source;
    private final Coverage coverage;
    private final Ending ending;
    private final Views.Stage stage;
    private final boolean asRecorded;
    private final Position.Context identity;
    private Cursor cursor;
    private Roster roster;
    private Optional<Instant> notBefore;
    private Optional<Fence> endFence = Optional.empty();
    private Proof proof;
    private boolean reachedEnd;
    private boolean live;
    private boolean troubled;

    /** What was last proved. It holds for that catalog up to the LSN at which a table joins or changes its instance. */
    private record Proof(Catalog catalog, Lsn from, Lsn until, Roster roster, Views views) {}

    /** Use {@link #prove} before anything else. */
    public LogFeed(
            Source source, Coverage coverage, Opening opening, Ending ending, Views.Stage stage, boolean asRecorded) {
        this.source = source;
        this.coverage = coverage;
        this.ending = ending;
        this.stage = stage;
        this.asRecorded = asRecorded;
        cursor = opening.cursor();
        notBefore = opening.notBefore();
        roster = coverage.roster(cursor.lsn(), source.tailer().head().lsn());
        proof = new Proof(
                opening.catalog(),
                Lsn.MAX,
                Lsn.ZERO,
                roster,
                coverage.selection().noViews());
        identity = new Position.Context(
                sourceHash(source.name()), coverage.selection().hash(), roster, new Position.Following());
    }

    public static int sourceHash(String source) {
        return Selection.hash(source.toLowerCase(Locale.ROOT));
    }

    /** Proves that the tables are whole after the cursor, and readies the views for the commit at the LSN. */
    public Uni<Views> prove(Catalog catalog, Lsn lsn) {
        if (catalog == proof.catalog()
                && !proof.from().isAfter(lsn)
                && proof.until().isAfter(lsn)) {
            return Steps.just(proof.views());
        }
        coverage.check(catalog, cursor.lsn());
        coverage.requireSecondHalf(catalog, cursor);
        Map<Instance, TableSelection> instances = coverage.instances(catalog, lsn);
        Roster proved = coverage.roster(lsn, source.tailer().head().lsn());
        Views known = proof.views();
        boolean compiles = instances.values().stream()
                .anyMatch(filters -> !filters.getPredicate().isEmpty());
        return (compiles ? source.loop().offload(() -> known.of(instances)) : Steps.just(known.of(instances)))
                .invoke(views -> proof = new Proof(catalog, lsn, catalog.nextStart(lsn), proved, views));
    }

    /** Proves the tables again after some were paused or taken up. */
    public void retable(Catalog catalog) {
        coverage.check(catalog, cursor.lsn());
        roster = coverage.roster(cursor.lsn(), source.tailer().head().lsn());
        proof = new Proof(catalog, Lsn.MAX, Lsn.ZERO, roster, proof.views());
    }

    @Override
    public Uni<Delivery> next(int bytes) {
        return next(bytes, ending.pendingTime().map(time -> FENCE_POLL));
    }

    /** Gives up waiting for the head after the given time. */
    public Uni<Delivery> next(int bytes, Optional<Duration> patience) {
        if (!isAtHead()) {
            return read(bytes);
        }
        live = true;
        Uni<Void> change = source.tailer().nextChange();
        return patience.map(time -> Uni.combine()
                        .any()
                        .<Void>of(List.of(change, source.loop().sleep(time))))
                .orElse(change)
                .chain(() -> isAtHead() ? rest() : read(bytes));
    }

    private boolean isAtHead() {
        Tailer tailer = source.tailer();
        tailer.problem().filter(problem -> !TailraceException.isOutage(problem)).ifPresent(problem -> {
            Throwables.throwIfUnchecked(problem);
            throw new IllegalStateException(problem);
        });
        if (tailer.head().after().isAfter(cursor)) {
            return false;
        }
        if (!tailer.head().anchors(cursor)) {
            throw new AnchorLost();
        }
        return true;
    }

    /** At the head, a table can still be disabled, and an end time can pass with no commit to show it. */
    private Uni<Delivery> rest() {
        return prove(source.lastCatalog().orElseThrow(), cursor.lsn())
                .chain(() -> ending.pendingTime()
                        .map(time -> {
                            Fence fence = endFence.orElseGet(() -> new Fence(source, Optional.of(time)));
                            endFence = Optional.of(fence);
                            return source.read(fence::poll).invoke(past -> past.ifPresent(ending::at));
                        })
                        .orElse(Steps.just(Optional.empty())))
                .replaceWith(Delivery.EMPTY);
    }

    private Uni<Delivery> read(int bytes) {
        return source.segments()
                .after(cursor, this)
                .onFailure(TailraceException::isOutage)
                .invoke(() -> {
                    // A shared read does not say whose table broke it, so this one reads alone until it succeeds.
                    troubled = true;
                    live = false;
                })
                .chain(segment -> {
                    Lsn lsn = cursor.lsn().isAfter(segment.first()) ? cursor.lsn() : segment.first();
                    return prove(segment.catalog(), lsn).chain(views -> {
                        requireRead(segment);
                        if (segment.from().equals(cursor)
                                && ending.last().isAfter(segment.to().lsn())) {
                            source.segments().readAhead(segment, this);
                        }
                        return filter(segment, views).map(filtered -> take(segment, filtered, views, bytes));
                    });
                });
    }

    private void requireRead(Segment segment) {
        Optional<TailraceException> failure = segment.failures().entrySet().stream()
                .filter(each -> coverage.follows(each.getKey()))
                .map(Map.Entry::getValue)
                .findFirst();
        troubled = failure.isPresent();
        if (troubled) {
            live = false;
            throw failure.get();
        }
    }

    private Uni<Filtered> filter(Segment segment, Views views) {
        if (views.arePlain() || segment.changes().isEmpty()) {
            return Steps.just(Filtered.unchanged(segment.changes()));
        }
        return source.segments()
                .cache()
                .derive(
                        segment,
                        views.key(stage),
                        source.loop().offload(() -> views.apply(segment.changes(), stage)),
                        filtered -> Segment.weight(filtered.changes())
                                + 64L * filtered.failures().size());
    }

    private Delivery take(Segment segment, Filtered filtered, Views views, int bytes) {
        List<Commit> commits = segment.commits();
        List<Commit> ahead = commits.subList(
                Segment.firstAfter(commits, Commit::lsn, cursor.at().nextLsn().previous()), commits.size());
        ending.observe(ahead);
        int within = Segment.firstAfter(ahead, Commit::lsn, ending.last());
        if (within == 0) {
            return Delivery.progress(() -> reachedEnd = true);
        }
        Cursor stop = within < ahead.size() ? ahead.get(within - 1).after() : segment.to();
        Roster tables = proof.roster();
        if (notBefore.isPresent()) {
            Instant time = notBefore.get();
            Optional<Commit> first = ahead.subList(0, within).stream()
                    .filter(commit -> !commit.committed().isBefore(time))
                    .findFirst();
            if (first.isPresent()) {
                // A table that was enabled after the start time lacks the changes in between.
                Lsn proved = first.get().equals(ahead.get(0))
                        ? cursor.lsn()
                        : first.get().lsn();
                coverage.requireNoneLate(segment.catalog(), proved, time.toString());
            }
            return Delivery.progress(() -> {
                moveTo(first.map(Commit::before).orElse(stop), tables);
                notBefore = notBefore.filter(pending -> first.isEmpty());
            });
        }
        Stretch stretch =
                Stretch.cut(segment, refuseCollision(segment, filtered), cursor, stop, coverage, views, bytes);
        return new Delivery(
                List.of(),
                stretch.ddl(),
                stretch.changes(),
                views,
                Optional.of(context(tables)),
                () -> moveTo(stretch.end(), tables));
    }

    private Filtered refuseCollision(Segment segment, Filtered filtered) {
        return segment.collisions().tailMap(cursor.at(), false).entrySet().stream()
                .filter(each -> !asRecorded && coverage.follows(each.getValue().tableId()))
                .findFirst()
                .map(first -> filtered.failingAt(
                        first.getKey(),
                        first.getValue().keyCollision(first.getKey().lsn())))
                .orElse(filtered);
    }

    private void moveTo(Cursor next, Roster tables) {
        cursor = next;
        roster = tables;
    }

    private Position.Context context(Roster tables) {
        return new Position.Context(identity.source(), identity.selection(), tables, identity.task());
    }

    @Override
    public Optional<Position> position() {
        return notBefore.isPresent() ? Optional.empty() : Optional.of(new Position(context(roster), cursor));
    }

    @Override
    public void describe(Batch.Builder batch) {
        if (notBefore.isEmpty() && !cursor.isOrigin()) {
            batch.setCompleteThrough(cursor.at().nextLsn().previous().toString());
        }
        Tailer tailer = source.tailer();
        // A head below the cursor has gone back, and says nothing about what follows the cursor.
        batch.setCaughtUp(tailer.problem().isEmpty()
                && tailer.head().anchors(cursor)
                && cursor.at().isTransactionEnd());
    }

    @Override
    public boolean isFinished() {
        return reachedEnd || cursor.at().nextLsn().isAfter(ending.last());
    }

    @Override
    public Uni<Void> recover() {
        return source.readChecked((session, catalog) -> new Starts(source.name(), session, catalog, coverage)
                        .resume(cursor, coverage.horizon(), mayLag -> coverage.recheck(catalog, cursor.lsn(), mayLag)))
                .invoke(opening -> {
                    cursor = opening.cursor();
                    retable(opening.catalog());
                })
                .chain(() -> source.tailer().freshHead())
                .replaceWithVoid();
    }

    @Override
    public void close() {
        source.segments().leave(this);
    }

    public Coverage coverage() {
        return coverage;
    }

    @Override
    public Cursor cursor() {
        return cursor;
    }

    @Override
    public BitSet tables(Catalog catalog) {
        return coverage.tables(catalog);
    }

    @Override
    public boolean isLive() {
        return live;
    }

    @Override
    public boolean isTroubled() {
        return troubled;
    }
}
