package dev.tailrace.service.view;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_COLUMN_UNREADABLE;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_INVALID_FILTER;

import dev.tailrace.service.catalog.Column;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.catalog.NamePattern;
import dev.tailrace.service.catalog.Shape;
import dev.tailrace.service.encoding.Messages;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.v1.Absent;
import dev.tailrace.v1.Change;
import dev.tailrace.v1.Operation;
import dev.tailrace.v1.TableSchema;
import dev.tailrace.v1.TableSelection;
import dev.tailrace.v1.Value;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * One subscriber's filters, bound to the columns of one capture instance. The predicate decides which changes there
 * are, and the rest what is sent of them; net changes are taken in between. Immutable.
 */
public final class TableView {
    private static final Value OMITTED = Messages.absent(Absent.ABSENT_OMITTED);

    private final Instance instance;
    private final TableSelection filters;
    private final List<Integer> columns;
    private final Set<Integer> whenChanged;
    private final Optional<RowPredicate> predicate;

    /** Throws if the filters do not fit the instance, or it cannot be read. */
    public TableView(Instance instance, TableSelection filters) {
        instance.requireReadable();
        this.instance = instance;
        this.filters = filters;
        columns = filters.getColumnsCount() == 0
                ? IntStream.range(0, instance.columns().size()).boxed().toList()
                : List.copyOf(indexes(filters.getColumnsList()));
        columns.forEach(index -> requireReadable(instance, index));
        whenChanged = indexes(filters.getWhenChangedList());
        for (int index : whenChanged) {
            if (instance.columns().get(index).computed()) {
                throw refusal(
                        instance,
                        "CDC does not record when the computed column " + name(index)
                                + " changes. Name the columns that it is computed from");
            }
        }
        predicate = Optional.of(filters.getPredicate())
                .filter(text -> !text.isBlank())
                .map(text -> new RowPredicate(text, instance));
    }

    private Set<Integer> indexes(List<String> names) {
        return names.stream()
                .map(name -> Shape.indexOf(instance.columns(), name).orElseThrow(() -> unknownColumn(instance, name)))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    static TailraceException unknownColumn(Instance instance, String typed) {
        String name = NamePattern.unquote(typed);
        if (instance.shape().uncaptured().stream().anyMatch(name::equalsIgnoreCase)) {
            return refusal(instance, "column " + name + " is not captured. Make a capture instance that has it");
        }
        boolean ambiguous =
                instance.columns().stream().anyMatch(column -> column.name().equalsIgnoreCase(name));
        return refusal(
                instance,
                (ambiguous
                                ? "case alone tells its columns named '" + name + "' apart"
                                : "it has no column '" + name + "'")
                        + ". Its captured columns are "
                        + instance.columns().stream().map(Column::name).collect(Collectors.joining(", ")));
    }

    static void requireReadable(Instance instance, int column) {
        instance.columns().get(column).problem().ifPresent(problem -> {
            throw TailraceException.ofTable(ERROR_REASON_COLUMN_UNREADABLE, instance.table(), problem);
        });
    }

    static TailraceException refusal(Instance instance, String why) {
        return TailraceException.ofTable(
                ERROR_REASON_INVALID_FILTER, instance.table(), "Cannot filter " + instance.table() + ": " + why + ".");
    }

    /** Refuses what would keep a copy that is made from a snapshot and this view from converging. */
    public void requireCopyable() {
        instance.requireKey("Snapshots");
        if (filters.getOperationsCount() > 0
                && Set.copyOf(filters.getOperationsList()).size() < 3) {
            throw refusal(instance, "a snapshot needs every operation to stay right. Remove the operation filter");
        }
        for (int index : instance.shape().key()) {
            if (!columns.contains(index)) {
                throw refusal(instance, "a snapshot needs the key column " + name(index) + ". Add it to the columns");
            }
        }
        for (int index : columns) {
            boolean constant = instance.shape().key().contains(index)
                    || instance.columns().get(index).computed();
            if (!whenChanged.isEmpty() && !whenChanged.contains(index) && !constant) {
                throw refusal(
                        instance,
                        "a snapshot's copy of " + name(index)
                                + " would go stale, since changes to it alone are filtered out. Watch it too, or leave the column out");
            }
        }
    }

    private String name(int column) {
        return instance.columns().get(column).name();
    }

    public Instance instance() {
        return instance;
    }

    public TableSelection filters() {
        return filters;
    }

    public TableSchema schema() {
        return Messages.schema(instance, columns);
    }

    /** Whether changes pass as they are. */
    public boolean isPlain() {
        return filters.equals(TableSelection.getDefaultInstance());
    }

    /** Applies the predicate, so that a copy of the matching rows stays right. */
    public Optional<Change> select(Change change) {
        if (predicate.isEmpty()) {
            return Optional.of(change);
        }
        boolean was = change.getBeforeCount() > 0 && predicate.get().test(change.getBeforeList());
        boolean is = change.getAfterCount() > 0 && predicate.get().test(change.getAfterList());
        if (was == is || change.getOperation() != Operation.OPERATION_UPDATE) {
            return was || is ? Optional.of(change) : Optional.empty();
        }
        Change.Builder moved = change.toBuilder().clearChanged();
        return Optional.of((is
                        ? moved.setOperation(Operation.OPERATION_INSERT).clearBefore()
                        : moved.setOperation(Operation.OPERATION_DELETE).clearAfter())
                .build());
    }

    /** Applies every filter but the predicate. */
    public Optional<Change> shape(Change change) {
        Operation operation = change.getOperation();
        boolean update = operation == Operation.OPERATION_UPDATE;
        List<Integer> changed = change.getChangedList();
        if ((filters.getOperationsCount() > 0
                        && operation != Operation.OPERATION_READ
                        && !filters.getOperationsList().contains(operation))
                || (update && !whenChanged.isEmpty() && Collections.disjoint(whenChanged, changed))
                || (update && filters.getColumnsCount() > 0 && Collections.disjoint(columns, changed))) {
            return Optional.empty();
        }
        List<Integer> key = instance.shape().key();
        boolean keyOnly = filters.getOmitBefore() && !key.isEmpty();
        Change.Builder shaped = change.toBuilder().clearBefore().clearAfter().clearChanged();
        for (int place = 0; place < columns.size(); place++) {
            Integer column = columns.get(place);
            boolean isChanged = Collections.binarySearch(changed, column) >= 0;
            boolean kept = !(update && filters.getOnlyChangedColumns()) || isChanged || key.contains(column);
            if (change.getBeforeCount() > 0 && !(update && filters.getOmitBefore())) {
                shaped.addBefore(kept && (!keyOnly || key.contains(column)) ? change.getBefore(column) : OMITTED);
            }
            if (change.getAfterCount() > 0) {
                shaped.addAfter(kept ? change.getAfter(column) : OMITTED);
            }
            if (isChanged) {
                shaped.addChanged(place);
            }
        }
        return Optional.of(shaped.build());
    }
}
