package dev.tailrace.service.archive;

import com.google.common.collect.Lists;
import dev.tailrace.service.capture.Commit;
import dev.tailrace.service.encoding.Messages;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.records.EntryReader;
import dev.tailrace.service.records.RowKeys;
import dev.tailrace.v1.Batch;
import dev.tailrace.v1.LogPoint;
import dev.tailrace.v1.Operation;
import dev.tailrace.v1.TableSchema;
import java.time.Instant;
import java.util.List;

/**
 * A row of {@code tailrace.archive_coverage}: a stretch of one table's changes that the archive holds whole, under one
 * schema and one rule.
 *
 * @param id grows with each span of the table
 * @param position where the stretch ends
 * @param gapBefore why changes are missing between the span before and this one, or empty
 */
public record Span(
        long id,
        RowKeys keys,
        TableSchema schema,
        List<Operation> operations,
        boolean onlyChanged,
        Mark from,
        Mark to,
        String position,
        String gapBefore) {

    /** A commit. After a purge, the LSN of a span's start is no longer that of its time. */
    public record Mark(Lsn lsn, Instant time) {
        public static Mark of(Commit commit) {
            return new Mark(commit.lsn(), commit.committed());
        }

        /** How far a batch takes a stream that had got to this mark. */
        public Mark after(EntryReader.Read read) {
            Batch progress = read.progress();
            if (progress.getCaughtUp()
                    && progress.getStatus().getHead().getLsn().equals(progress.getCompleteThrough())) {
                LogPoint head = progress.getStatus().getHead();
                return head.hasTime() ? later(Lsn.parse(head.getLsn()), Messages.instant(head.getTime())) : this;
            }
            Lsn complete =
                    progress.getCompleteThrough().isEmpty() ? Lsn.ZERO : Lsn.parse(progress.getCompleteThrough());
            return Lists.reverse(read.entries()).stream()
                    .filter(entry -> !entry.at().lsn().isAfter(complete))
                    .findFirst()
                    .map(entry -> later(entry.at().lsn(), entry.committed()))
                    .orElse(this);
        }

        private Mark later(Lsn other, Instant otherTime) {
            return new Mark(other, otherTime.isAfter(time) ? otherTime : time);
        }

        public LogPoint point() {
            return LogPoint.newBuilder()
                    .setLsn(lsn.toString())
                    .setTime(Messages.timestamp(time))
                    .build();
        }
    }

    Span reaching(Mark mark, String newPosition) {
        return new Span(id, keys, schema, operations, onlyChanged, from, mark, newPosition, gapBefore);
    }

    boolean isUnder(TableSchema otherSchema, ArchiveRule rule) {
        return schema.equals(otherSchema) && operations.equals(rule.operations()) && onlyChanged == rule.onlyChanged();
    }
}
