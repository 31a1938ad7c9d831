package dev.tailrace.service.history;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_CDC_NOT_ENABLED;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_INVALID_REQUEST;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_TABLE_NOT_FOUND;

import dev.tailrace.service.archive.Span;
import dev.tailrace.service.archive.Spans;
import dev.tailrace.service.catalog.Grants;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.catalog.NamePattern;
import dev.tailrace.service.catalog.TableName;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.records.RowKeys;
import dev.tailrace.service.selection.Selection;
import dev.tailrace.service.source.Source;
import dev.tailrace.service.state.StateDatabase;
import dev.tailrace.service.view.Scope;
import dev.tailrace.v1.TableSchema;
import io.smallrye.mutiny.Uni;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** Finds the table that a question names, among those that the caller may read. */
final class Subjects {
    private final StateDatabase state;
    private final BiFunction<String, TableName, Optional<String>> changedBy;

    Subjects(StateDatabase state, BiFunction<String, TableName, Optional<String>> changedBy) {
        this.state = state;
        this.changedBy = changedBy;
    }

    /** Every archived table. */
    Uni<List<Subject>> archived(Source source, Grants grants) {
        return state.run(sql -> Spans.ofSource(sql, source.name()))
                .map(tables -> tables.values().stream()
                        .map(spans -> {
                            Span newest = spans.getLast();
                            return subject(source, grants, newest.schema(), newest.keys(), spans, List.of());
                        })
                        .filter(subject -> grants.allows(subject.name()))
                        .toList());
    }

    /** A table that is no longer captured is looked for in the archive. */
    Uni<Subject> find(Source source, Grants grants, String typed) {
        NamePattern name = NamePattern.parse(typed);
        if (name.isPattern()) {
            throw new TailraceException(
                    ERROR_REASON_INVALID_REQUEST, "History is of one table, and '" + typed + "' is a pattern.");
        }
        Selection selection = Selection.ofNames(source.name(), List.of(typed), grants);
        return source.loop()
                .call(() -> source.readChecked((session, catalog) ->
                        Steps.just(selection.require(catalog).get(0))))
                .chain(table -> {
                    Instance instance = table.instanceAt(Lsn.MAX);
                    instance.requireReadable();
                    List<TableSchema> captures = table.captures().stream()
                            .map(capture -> schema(capture.instance()))
                            .toList();
                    RowKeys keys = RowKeys.of(source.name(), instance);
                    return (state.isConfigured()
                                    ? state.run(sql -> Spans.ofTable(sql, keys))
                                    : Steps.just(List.<Span>of()))
                            .map(spans -> subject(source, grants, schema(instance), keys, spans, captures));
                })
                .onFailure(failure -> state.isConfigured()
                        && failure instanceof TailraceException known
                        && (known.reason() == ERROR_REASON_TABLE_NOT_FOUND
                                || known.reason() == ERROR_REASON_CDC_NOT_ENABLED))
                .recoverWithUni(failure -> archived(source, grants)
                        .map(all -> all.stream()
                                .filter(subject -> name.matches(subject.name()))
                                .min(Comparator.comparing(subject -> !name.isExactly(subject.name())))
                                .orElseThrow(() -> (TailraceException) failure)));
    }

    static TableSchema schema(Instance instance) {
        Scope scope = new Scope(instance, Grants.ALL);
        return scope.schema(scope.columns());
    }

    private Subject subject(
            Source source,
            Grants grants,
            TableSchema schema,
            RowKeys keys,
            List<Span> spans,
            List<TableSchema> captures) {
        Optional<String> column = changedBy
                .apply(source.name(), new TableName(schema.getSchema(), schema.getName()))
                .map(NamePattern::unquote)
                .flatMap(name -> schema.getColumnsList().stream()
                        .map(dev.tailrace.v1.Column::getName)
                        .filter(name::equalsIgnoreCase)
                        .findFirst());
        return new Subject(source, grants, schema, keys, spans, captures, column);
    }
}
