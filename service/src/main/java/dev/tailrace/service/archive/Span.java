package dev.tailrace.service.archive;

import dev.tailrace.service.capture.Commit;
import dev.tailrace.service.encoding.Messages;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.records.RowKeys;
import dev.tailrace.v1.LogPoint;
import dev.tailrace.v1.Operation;
import dev.tailrace.v1.TableSchema;
import java.time.Instant;
import java.util.List;

/**
 * A row of {@code tailrace.archive_coverage}: a stretch of one table's changes that the archive holds whole, under one
 * schema and one rule. More may have committed at the very time of its end.
 *
 * @param id grows with each span of the table
 * @param leftOut the captured columns that are not in the schema
 * @param position where the stretch ends
 * @param gapBefore why changes are missing between the span before and this one, or empty
 * @param purged whether a purge has raised its start, so that older changes which it still has do not count
 */
public record Span(
        long id,
        RowKeys keys,
        TableSchema schema,
        List<String> leftOut,
        List<Operation> operations,
        boolean onlyChanged,
        Mark from,
        Mark to,
        String position,
        String gapBefore,
        boolean purged) {

    /** A commit. After a purge, the LSN of a span's start is no longer that of its time. */
    public record Mark(Lsn lsn, Instant time) {
        public static Mark of(Commit commit) {
            return new Mark(commit.lsn(), commit.committed());
        }

        /** Time does not run backwards in a span, though a server's clock may. */
        public Mark orLater(Mark other) {
            return new Mark(other.lsn.isAfter(lsn) ? other.lsn : lsn, other.time.isAfter(time) ? other.time : time);
        }

        public LogPoint point() {
            return LogPoint.newBuilder()
                    .setLsn(lsn.toString())
                    .setTime(Messages.timestamp(time))
                    .build();
        }
    }

    Span reaching(Mark mark, String newPosition) {
        return new Span(
                id,
                keys,
                schema,
                leftOut,
                operations,
                onlyChanged,
                from,
                to.orLater(mark),
                newPosition,
                gapBefore,
                purged);
    }

    boolean isUnder(TableSchema otherSchema, List<String> otherLeftOut, RowKeys otherKeys, ArchiveRule rule) {
        return schema.equals(otherSchema)
                && leftOut.equals(otherLeftOut)
                && keys.equals(otherKeys)
                && operations.equals(rule.operations())
                && onlyChanged == rule.onlyChanged();
    }

    /** Whether its rows were hashed as those of the table are now. */
    public boolean isKeyedLike(TableSchema otherSchema, RowKeys otherKeys) {
        return keyNames(schema).equals(keyNames(otherSchema))
                && keys.collations().equals(otherKeys.collations());
    }

    public static List<String> keyNames(TableSchema schema) {
        return schema.getKeyList().stream()
                .map(column -> schema.getColumns(column).getName())
                .toList();
    }
}
