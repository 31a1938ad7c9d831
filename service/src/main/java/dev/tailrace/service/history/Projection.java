package dev.tailrace.service.history;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_INVALID_FILTER;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_PERMISSION_DENIED;

import dev.tailrace.service.archive.Span;
import dev.tailrace.service.catalog.NamePattern;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.records.Entry;
import dev.tailrace.v1.Change;
import dev.tailrace.v1.HistoryOutline;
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

/** Cuts entries down to the columns that a caller may see and asked for. Not thread-safe. */
final class Projection {
    private record Plan(TableSchema schema, List<Integer> kept, Set<Integer> watched) {}

    private final Subject subject;
    private final List<String> asked;
    private final List<String> columns;
    private final Map<TableSchema, Plan> plans = new HashMap<>();

    /** No columns means all. */
    Projection(Subject subject, List<String> typed) {
        this.subject = subject;
        asked = typed.stream().map(NamePattern::unquote).toList();
        List<String> known = subject.columns();
        if (known.isEmpty()) {
            throw TailraceException.ofTable(
                    ERROR_REASON_PERMISSION_DENIED,
                    subject.name(),
                    "You are granted no column of " + subject.name() + ".");
        }
        for (String name : asked) {
            if (known.stream().noneMatch(name::equalsIgnoreCase)) {
                throw TailraceException.ofTable(
                        ERROR_REASON_INVALID_FILTER,
                        subject.name(),
                        subject.name() + " has no column '" + name + "'. Its columns are " + String.join(", ", known)
                                + ".");
            }
        }
        List<String> key = Span.keyNames(subject.schema());
        columns = known.stream()
                .filter(name -> isWanted(name)
                        || key.contains(name)
                        || subject.changedBy().equals(Optional.of(name)))
                .toList();
    }

    private boolean isWanted(String column) {
        return asked.isEmpty() || asked.stream().anyMatch(column::equalsIgnoreCase);
    }

    HistoryOutline outline() {
        return HistoryOutline.newBuilder()
                .addAllColumns(columns)
                .setChangedByColumn(subject.changedBy().filter(subject::shows).orElse(""))
                .build();
    }

    List<String> asked() {
        return asked;
    }

    /** Nothing for an update that changed none of the watched columns. */
    Optional<Entry> apply(Entry entry) {
        Plan plan = plans.computeIfAbsent(entry.schema(), this::plan);
        Change change = entry.change();
        if (change.getOperation() == Operation.OPERATION_UPDATE
                && plan.watched().size() < entry.schema().getColumnsCount()
                && Collections.disjoint(plan.watched(), change.getChangedList())) {
            return Optional.empty();
        }
        return Optional.of(cut(entry));
    }

    /** Keeps even such an update, whose images still show the row at its time. */
    Entry cut(Entry entry) {
        Plan plan = plans.computeIfAbsent(entry.schema(), this::plan);
        Change change = entry.change();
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
        return new Entry(plan.schema(), entry.committed(), cut.build());
    }

    private Plan plan(TableSchema schema) {
        List<Integer> kept = new ArrayList<>();
        Set<Integer> watched = new HashSet<>();
        for (int i = 0; i < schema.getColumnsCount(); i++) {
            String name = schema.getColumns(i).getName();
            if (columns.contains(name)) {
                kept.add(i);
                if (isWanted(name)) {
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
