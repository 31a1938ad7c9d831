package dev.tailrace.service.history;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_KEY_REQUIRED;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_PERMISSION_DENIED;

import com.google.protobuf.ByteString;
import dev.tailrace.service.archive.Span;
import dev.tailrace.service.catalog.Grants;
import dev.tailrace.service.catalog.TableName;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.records.Entry;
import dev.tailrace.service.records.RowKeys;
import dev.tailrace.service.source.Source;
import dev.tailrace.v1.Absent;
import dev.tailrace.v1.CoveredSpan;
import dev.tailrace.v1.HistoryCoverage;
import dev.tailrace.v1.KeyPart;
import dev.tailrace.v1.TableSchema;
import dev.tailrace.v1.Value;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The table that a question is about: one that is captured, one that is archived, or both.
 *
 * @param schema its newest, with every column
 * @param captures the schemas of its capture instances, or none if the source no longer has it
 */
record Subject(
        Source source,
        Grants grants,
        TableSchema schema,
        RowKeys keys,
        List<Span> spans,
        List<TableSchema> captures,
        Optional<String> changedBy) {

    TableName name() {
        return new TableName(schema.getSchema(), schema.getName());
    }

    /** The names of the columns that it has or has had, and that the caller may see. */
    List<String> columns() {
        return Stream.of(Stream.of(schema), captures.stream(), spans.stream().map(Span::schema))
                .flatMap(schemas -> schemas)
                .flatMap(each -> each.getColumnsList().stream())
                .map(dev.tailrace.v1.Column::getName)
                .filter(this::shows)
                .distinct()
                .toList();
    }

    /** Whether the database vouches for the key, which is unknown for a table that has gone. */
    boolean hasUniqueKey() {
        return source.lastCatalog()
                .flatMap(catalog -> catalog.table(keys.tableId()))
                .filter(table -> table.oldest().instance().shape().keyIsUnique())
                .isPresent();
    }

    boolean shows(String column) {
        return grants.allows(name(), column);
    }

    /** The hash of a key as someone typed it. */
    ByteString key(List<KeyPart> typed) {
        if (schema.getKeyCount() == 0) {
            throw TailraceException.ofTable(
                    ERROR_REASON_KEY_REQUIRED,
                    name(),
                    "Row history of %s needs a key, and it has none. Name unique columns in the source's setting tables.\"%s\".key."
                            .formatted(name(), name()));
        }
        if (!schema.getKeyList().stream()
                .allMatch(column -> shows(schema.getColumns(column).getName()))) {
            throw TailraceException.ofTable(
                    ERROR_REASON_PERMISSION_DENIED,
                    name(),
                    "Row history of " + name() + " needs its key, which you are not granted.");
        }
        return keys.hash(schema, typed);
    }

    /** The hash of an entry's row by the key that the table has now, if the entry has those columns. */
    Optional<ByteString> keyOf(Entry entry) {
        List<dev.tailrace.v1.Column> columns = entry.schema().getColumnsList();
        List<Value> key = schema.getKeyList().stream()
                .map(column -> schema.getColumns(column).getName())
                .flatMap(name -> IntStream.range(0, columns.size())
                        .filter(column -> columns.get(column).getName().equals(name))
                        .mapToObj(entry.image()::get))
                .filter(value -> value.getAbsent() != Absent.ABSENT_OMITTED)
                .toList();
        return key.size() == schema.getKeyCount() ? Optional.of(keys.hash(key)) : Optional.empty();
    }

    /** Whether every change of the span shows its row's key. One that was archived under another key may not. */
    boolean findsRowsIn(Span span) {
        return span.isKeyedLike(schema, keys)
                || (!span.onlyChanged() && describe(span).getColumnsList().containsAll(Span.keyNames(schema)));
    }

    /** Spans that a purge has emptied are left out. */
    HistoryCoverage.Builder coverage(
            List<CoveredSpan> all, List<String> columns, Optional<Instant> from, Optional<Instant> until) {
        List<CoveredSpan> left = all.stream()
                .filter(span -> !Coverages.start(span).isAfter(Coverages.end(span)))
                .toList();
        return HistoryCoverage.newBuilder()
                .setTable(keys.table())
                .addAllSpans(left)
                .setComplete(Coverages.holds(left, columns, from, until))
                .setChangedByColumn(changedBy.filter(this::shows).orElse(""));
    }

    CoveredSpan describe(Span span) {
        return describe(span.schema(), span.from(), span.to())
                .setArchived(true)
                .addAllOperations(span.operations())
                .addAllLeftOutColumns(
                        span.leftOut().stream().filter(this::shows).toList())
                .setOnlyChangedColumns(span.onlyChanged())
                .setGapBefore(span.gapBefore())
                .build();
    }

    CoveredSpan.Builder describe(TableSchema of, Span.Mark from, Span.Mark to) {
        return CoveredSpan.newBuilder()
                .setFrom(from.point())
                .setTo(to.point())
                .addAllColumns(of.getColumnsList().stream()
                        .map(dev.tailrace.v1.Column::getName)
                        .filter(this::shows)
                        .toList());
    }
}
