package dev.tailrace.service.feed;

import dev.tailrace.service.catalog.TableName;
import dev.tailrace.service.encoding.BatchFrame;
import dev.tailrace.service.encoding.EncodedChange;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.position.Coordinate;
import dev.tailrace.service.position.Cursor;
import dev.tailrace.service.segment.Segment;
import dev.tailrace.service.selection.Coverage;
import dev.tailrace.service.view.Filtered;
import dev.tailrace.service.view.Views;
import dev.tailrace.v1.Ddl;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What one subscriber takes from a segment for one batch, and the cursor that it then has. */
record Stretch(List<Ddl> ddl, List<EncodedChange> changes, Cursor end) {

    /** Takes selected changes between the cursors until the batch is full or a DDL statement must come first. */
    static Stretch cut(
            Segment segment, Filtered filtered, Cursor from, Cursor stop, Coverage coverage, Views views, int bytes) {
        Deque<Segment.Altered> pending = segment.ddl().stream()
                .filter(each -> coverage.follows(each.tableId()) && each.liesBetween(from.at(), stop.at()))
                .collect(Collectors.toCollection(ArrayDeque::new));
        Map.Entry<Coordinate, TailraceException> failure = firstFailure(filtered, from, stop);
        Coordinate limit = failure == null ? stop.at() : failure.getKey();
        List<EncodedChange> all = filtered.changes();
        List<Ddl> ddl = new ArrayList<>();
        BatchFrame.Filling batch = new BatchFrame.Filling(bytes);

        for (int i = Segment.firstAfter(all, EncodedChange::at, from.at()); i < all.size(); i++) {
            EncodedChange change = all.get(i);
            if (change.at().isAfter(limit)) {
                break;
            }
            if (!views.includes(change.instance()) || repeats(change, from)) {
                continue;
            }
            boolean altered = !pending.isEmpty()
                    && !pending.element().lsn().isAfter(change.at().lsn());
            if (!batch.changes().isEmpty() && altered) {
                return new Stretch(ddl, batch.changes(), batch.last().envelope().after());
            }
            while (!pending.isEmpty()
                    && !pending.element().lsn().isAfter(change.at().lsn())) {
                ddl.add(shown(pending.remove(), segment, coverage));
            }
            if (!batch.add(change)) {
                return new Stretch(ddl, batch.changes(), endOf(batch.last(), change.at()));
            }
        }
        if (failure != null) {
            if (batch.changes().isEmpty()) {
                throw failure.getValue();
            }
            return new Stretch(ddl, batch.changes(), endOf(batch.last(), limit));
        }
        if (!pending.isEmpty() && !batch.changes().isEmpty()) {
            return new Stretch(ddl, batch.changes(), batch.last().envelope().after());
        }
        pending.forEach(each -> ddl.add(shown(each, segment, coverage)));
        return new Stretch(ddl, batch.changes(), stop);
    }

    private static Map.@Nullable Entry<Coordinate, TailraceException> firstFailure(
            Filtered filtered, Cursor from, Cursor stop) {
        Map.Entry<Coordinate, TailraceException> next = filtered.failures().higherEntry(from.at());
        return next == null || next.getKey().isAfter(stop.at()) ? null : next;
    }

    /** A statement can name any column, so its text is for those who may see them all. */
    private static Ddl shown(Segment.Altered ddl, Segment segment, Coverage coverage) {
        TableName table = segment.catalog().table(ddl.tableId()).orElseThrow().name();
        return coverage.selection().grants().allowsEveryColumn(table)
                ? ddl.message()
                : ddl.message().toBuilder().clearCommand().build();
    }

    private static Cursor endOf(EncodedChange last, Coordinate next) {
        return next.lsn().equals(last.at().lsn())
                ? last.cursor()
                : last.envelope().after();
    }

    /** Two instances of a table give one change two command ids, so it can turn up again just after the cursor. */
    private static boolean repeats(EncodedChange change, Cursor cursor) {
        return change.instance().tableId() == cursor.tableId()
                && change.instance().id() != cursor.instanceId()
                && change.at().lsn().equals(cursor.lsn())
                && change.at().seqval().equals(cursor.at().seqval())
                && (change.at().operation() == cursor.at().operation()
                        || change.at().operation() == Coordinate.BEFORE_UPDATE);
    }
}
