package dev.tailrace.service.history;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_KEY_REQUIRED;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_PERMISSION_DENIED;

import com.google.protobuf.ByteString;
import dev.tailrace.service.archive.Span;
import dev.tailrace.service.catalog.Grants;
import dev.tailrace.service.catalog.TableName;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.records.RowKeys;
import dev.tailrace.service.source.Source;
import dev.tailrace.v1.CoveredSpan;
import dev.tailrace.v1.KeyPart;
import dev.tailrace.v1.TableSchema;
import java.util.List;
import java.util.Optional;

/**
 * The table that a question is about: one that is captured, one that is archived, or both.
 *
 * @param schema its newest, with every column
 * @param captured whether the source has it now
 */
record Subject(
        Source source,
        Grants grants,
        TableSchema schema,
        RowKeys keys,
        List<Span> spans,
        boolean captured,
        Optional<String> changedBy) {

    TableName name() {
        return new TableName(schema.getSchema(), schema.getName());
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

    CoveredSpan describe(Span span) {
        return describe(span.schema(), span.from(), span.to())
                .setArchived(true)
                .addAllOperations(span.operations())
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
