package dev.tailrace.service.archive;

import dev.tailrace.service.catalog.TableName;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.sql.SqlSession;
import dev.tailrace.v1.TableSchema;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Function;

/** Removes archived changes that are older than their rule keeps. The coverage gives way first, so it never claims too much. */
final class Purge {
    private Purge() {}

    /** A table that no rule matches any longer keeps what it has. */
    static Uni<Void> run(Writes writes, String source, List<ArchiveRule> rules, Instant now) {
        return write(writes, sql -> Spans.ofSource(sql, source))
                .chain(tables -> Steps.each(List.copyOf(tables.values()), spans -> {
                    TableSchema newest = spans.getLast().schema();
                    return ArchiveRule.forTable(rules, new TableName(newest.getSchema(), newest.getName()))
                            .flatMap(ArchiveRule::keep)
                            .map(keep ->
                                    now.atOffset(ZoneOffset.UTC).minus(keep).toInstant())
                            .map(cutoff -> Steps.each(
                                            spans, span -> purge(writes, span, cutoff, span.equals(spans.getLast())))
                                    .replaceWithVoid())
                            .orElse(Steps.done());
                }))
                .replaceWithVoid();
    }

    /** The newest span stays even when empty, since it has the position. */
    private static Uni<Void> purge(Writes writes, Span span, Instant cutoff, boolean newest) {
        if (!span.from().time().isBefore(cutoff)) {
            return Steps.done();
        }
        return write(writes, sql -> Spans.raise(sql, span, cutoff))
                .chain(() -> Multi.createBy()
                        .repeating()
                        .uni(() -> write(writes, sql -> ArchiveRows.purge(sql, span, cutoff)))
                        .until(deleted -> deleted == 0)
                        .onItem()
                        .ignoreAsUni())
                .call(() -> newest || !span.to().time().isBefore(cutoff)
                        ? Steps.done()
                        : write(writes, sql -> Spans.remove(sql, span)));
    }

    private static <T> Uni<T> write(Writes writes, Function<SqlSession, Uni<T>> work) {
        return writes.inTurn(() -> writes.run(work));
    }
}
