package dev.tailrace.service.feed;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_HISTORY_DIVERGED;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_SOURCE_BEHIND;

import dev.tailrace.service.capture.CaptureSession;
import dev.tailrace.service.capture.Commit;
import dev.tailrace.service.catalog.Catalog;
import dev.tailrace.service.catalog.Table;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.position.Cursor;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.selection.Coverage;
import dev.tailrace.service.selection.Gaps;
import io.smallrye.mutiny.Uni;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Finds the cursor for each kind of start, and proves that nothing after it is missing. */
public final class Starts {
    private final String source;
    private final CaptureSession session;
    private final Catalog catalog;
    private final Coverage coverage;

    /** The caller must confirm afterwards that the catalog still holds. */
    public Starts(String source, CaptureSession session, Catalog catalog, Coverage coverage) {
        this.source = source;
        this.session = session;
        this.catalog = catalog;
        this.coverage = coverage;
    }

    public Uni<Opening> now() {
        coverage.selection().require(catalog);
        return head().map(head -> open(head.after()));
    }

    public Uni<Opening> earliest() {
        coverage.selection().require(catalog);
        return lowestComplete();
    }

    private Uni<Opening> lowestComplete() {
        List<Table> tables = coverage.selected(catalog);
        Lsn mark = tables.stream()
                .filter(table -> !table.isWhole())
                .map(Table::start)
                .max(Comparator.naturalOrder())
                .or(() -> tables.stream().map(Table::start).min(Comparator.naturalOrder()))
                .orElse(Lsn.MAX);
        // The head is read first: if the mark is still above it afterwards, no table covers it.
        return head().chain(head -> session.commitAtOrAfter(mark)
                .map(first -> open(first.map(Commit::before).orElse(head.after()))));
    }

    /** The first commit at or after an LSN. */
    public Uni<Opening> at(Lsn lsn, String place) {
        return head().chain(head -> {
            if (lsn.isAfter(head.lsn().next())) {
                coverage.selection().require(catalog);
                throw behind(head, place);
            }
            coverage.requireCovering(catalog, lsn, place);
            return session.commitAtOrBefore(lsn).chain(floor -> {
                if (floor.isPresent() && floor.get().lsn().equals(lsn)) {
                    return Steps.just(open(floor.get().before()));
                }
                Commit earlier = floor.orElse(Commit.ORIGIN);
                if (coverage.selected(catalog).stream().allMatch(table -> table.covers(earlier.lsn()))) {
                    return Steps.just(open(earlier.after()));
                }
                return session.commitAtOrAfter(lsn)
                        .map(ceiling -> open(
                                ceiling.orElseThrow(() -> behind(head, place)).before()));
            });
        });
    }

    public Uni<Opening> since(Instant time) {
        String place = time.toString();
        return head().chain(head -> session.firstCommitSince(time).chain(found -> {
            if (found.isEmpty()) {
                coverage.selection().require(catalog);

                return Steps.just(new Opening(catalog, head.after(), Optional.of(time)));
            }
            Commit first = found.get();
            return session.commitBefore(first.lsn()).map(earlier -> {
                // Cleanup may have taken commits of the very same time, so only an enabling entry can vouch for itself.
                boolean enabledThen = first.committed().equals(time)
                        && coverage.selected(catalog).stream()
                                .allMatch(table -> table.isWhole() && table.covers(first.lsn()));
                coverage.requireCovering(
                        catalog,
                        enabledThen
                                ? first.lsn()
                                : earlier.orElse(Commit.ORIGIN).lsn(),
                        place);
                return open(first.before());
            });
        }));
    }

    /** Proves the tables of a cursor. */
    public interface TableProof {
        /** Is told whether the server may be a secondary that is short of the horizon. */
        void run(boolean mayLag);
    }

    /** Checks the history around a cursor, and its tables, which a server has once it has captured up to the horizon. */
    public Uni<Opening> resume(Cursor cursor, Lsn horizon, TableProof tables) {
        return session.head(cursor).chain(head -> {
            Lsn reached = head.commit().lsn();
            boolean blank = reached.equals(Lsn.ZERO) && !cursor.isOrigin();
            // Only a primary shows the capture job's scans.
            return (blank || horizon.isAfter(reached) ? session.lastScan().map(Optional::isEmpty) : Steps.just(false))
                    .chain(mayLag -> resume(cursor, head, mayLag, tables));
        });
    }

    private Uni<Opening> resume(Cursor cursor, CaptureSession.Head head, boolean mayLag, TableProof tables) {
        // Disabling the last table empties the mapping, which is no lag.
        boolean emptied = !mayLag && head.commit().equals(Commit.ORIGIN) && !catalog.retains(cursor.lsn());
        if (cursor.lsn().isAfter(head.commit().lsn()) && !emptied) {
            throw behind(head.commit(), Gaps.place(cursor.lsn()));
        }
        if (head.continues()) {
            tables.run(mayLag);
            return Steps.just(open(cursor));
        }
        return session.commits(cursor.lsn(), cursor.lsn(), 1).chain(same -> {
            if (!same.isEmpty() || catalog.retains(cursor.lsn())) {
                throw diverged(source, "no longer has the commit at " + cursor.lsn());
            }
            tables.run(mayLag);
            if (emptied && !catalog.tables().isEmpty()) {
                // Going on from the origin could repeat the past.
                throw behind(head.commit(), Gaps.place(cursor.lsn()));
            }
            // Cleanup took the anchor, but no selected table had begun by then, so nothing is lost.
            return lowestComplete();
        });
    }

    public static TailraceException diverged(String source, String what) {
        return new TailraceException(
                ERROR_REASON_HISTORY_DIVERGED,
                "Source '%s' %s: it was restored, or the position is from another database. Rebuild your copy from a snapshot."
                        .formatted(source, what));
    }

    private TailraceException behind(Commit head, String place) {
        if (catalog.tables().isEmpty()) {
            return new TailraceException(
                    ERROR_REASON_SOURCE_BEHIND,
                    "Source '%s' has no captured table, and so nothing at %s. If it is not a secondary that lags, its tables were dropped or disabled: enable them and start from a snapshot."
                            .formatted(source, place));
        }
        return new TailraceException(
                ERROR_REASON_SOURCE_BEHIND,
                "Source '%s' has captured only up to %s, which is before %s. If it is not a secondary that lags, it was restored or is another database: start from a snapshot."
                        .formatted(source, head.lsn(), place));
    }

    private Uni<Commit> head() {
        return session.head(Cursor.ORIGIN).map(CaptureSession.Head::commit);
    }

    private Opening open(Cursor cursor) {
        return new Opening(catalog, cursor, Optional.empty());
    }
}
