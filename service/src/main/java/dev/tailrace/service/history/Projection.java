package dev.tailrace.service.history;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_INVALID_FILTER;

import dev.tailrace.service.archive.Span;
import dev.tailrace.service.catalog.NamePattern;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.records.Entry;
import dev.tailrace.v1.Change;
import dev.tailrace.v1.Operation;
import dev.tailrace.v1.TableSchema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Cuts entries down to the columns that a caller may see and asked for. Not thread-safe. */
final class Projection {
    private record Plan(TableSchema schema, List<Integer> kept, Set<Integer> watched) {}

    private final Subject subject;
    private final List<String> asked;
    private final Map<TableSchema, Plan> plans = new HashMap<>();

    /** No columns means all. */
    Projection(Subject subject, List<String> columns) {
        this.subject = subject;
        asked = columns.stream().map(NamePattern::unquote).toList();
        List<String> known = Stream.concat(
                        Stream.of(subject.schema()), subject.spans().stream().map(Span::schema))
                .flatMap(schema -> schema.getColumnsList().stream())
                .map(dev.tailrace.v1.Column::getName)
                .filter(subject::shows)
                .distinct()
                .toList();
        for (String name : asked) {
            if (known.stream().noneMatch(name::equalsIgnoreCase)) {
                throw TailraceException.ofTable(
                        ERROR_REASON_INVALID_FILTER,
                        subject.name(),
                        subject.name() + " has no column '" + name + "'. Its columns are " + String.join(", ", known)
                                + ".");
            }
        }
    }

    /** Nothing for an update that changed none of the watched columns. */
    Optional<Entry> apply(Entry entry) {
        Plan plan = plans.computeIfAbsent(entry.schema(), this::plan);
        Change change = entry.change();
        if (change.getOperation() == Operation.OPERATION_UPDATE
                && Collections.disjoint(plan.watched(), change.getChangedList())) {
            return Optional.empty();
        }
        Change.Builder cut = Change.newBuilder()
                .setOperation(change.getOperation())
                .setSequence(change.getSequence())
                .setSchemaId(plan.schema().getId());
        for (int place = 0; place < plan.kept().size(); place++) {
            Integer column = plan.kept().get(place);
            if (change.getBeforeCount() > 0) {
                cut.addBefore(change.getBefore(column));
            }
            if (change.getAfterCount() > 0) {
                cut.addAfter(change.getAfter(column));
            }
            if (change.getChangedList().contains(column)) {
                cut.addChanged(place);
            }
        }
        return Optional.of(new Entry(plan.schema(), entry.committed(), cut.build()));
    }

    private Plan plan(TableSchema schema) {
        List<Integer> kept = new ArrayList<>();
        Set<Integer> watched = new HashSet<>();
        for (int i = 0; i < schema.getColumnsCount(); i++) {
            String name = schema.getColumns(i).getName();
            boolean wanted = asked.isEmpty() || asked.stream().anyMatch(name::equalsIgnoreCase);
            boolean context = schema.getKeyList().contains(i)
                    || subject.changedBy().filter(name::equalsIgnoreCase).isPresent();
            if (subject.shows(name) && (wanted || context)) {
                kept.add(i);
                if (wanted) {
                    watched.add(i);
                }
            }
        }
        TableSchema.Builder cut = schema.toBuilder()
                .setId(plans.size() + 1)
                .clearColumns()
                .clearKey()
                .clearUncapturedColumns()
                .addAllColumns(kept.stream().map(schema::getColumns).toList())
                .addAllUncapturedColumns(schema.getUncapturedColumnsList().stream()
                        .filter(subject::shows)
                        .toList());
        if (kept.containsAll(schema.getKeyList())) {
            schema.getKeyList().forEach(column -> cut.addKey(kept.indexOf(column)));
        }
        return new Plan(cut.build(), kept, watched);
    }
}
