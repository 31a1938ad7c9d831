package dev.tailrace.service.view;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_PERMISSION_DENIED;

import dev.tailrace.service.catalog.Instance;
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

/**
 * One subscriber's filters, bound to the columns of one capture instance. The predicate decides which changes there
 * are, and the rest what is sent of them; net changes are taken in between. Immutable.
 */
public final class TableView {
    private static final Value OMITTED = Messages.absent(Absent.ABSENT_OMITTED);

    private final Scope scope;
    private final Instance instance;
    private final TableSelection filters;
    private final List<Integer> columns;
    private final Set<Integer> whenChanged;
    private final Optional<RowPredicate> predicate;

    /** Throws if the filters do not fit the instance, or it cannot be read. */
    TableView(Scope scope, TableSelection filters) {
        this.scope = scope;
        this.filters = filters;
        instance = scope.instance();
        instance.requireReadable();
        columns = filters.getColumnsCount() == 0 ? scope.columns() : List.copyOf(indexes(filters.getColumnsList()));
        if (columns.isEmpty()) {
            throw TailraceException.ofTable(
                    ERROR_REASON_PERMISSION_DENIED,
                    instance.table(),
                    "You are granted no column of " + instance.table() + ".");
        }
        columns.forEach(scope::requireReadable);
        whenChanged = indexes(filters.getWhenChangedList());
        for (int index : whenChanged) {
            if (instance.columns().get(index).computed()) {
                throw scope.refusal("CDC does not record when the computed column " + name(index)
                        + " changes. Name the columns that it is computed from");
            }
        }
        predicate = Optional.of(filters.getPredicate())
                .filter(text -> !text.isBlank())
                .map(text -> new RowPredicate(text, scope));
    }

    private Set<Integer> indexes(List<String> names) {
        return names.stream().map(scope::indexOf).collect(Collectors.toCollection(TreeSet::new));
    }

    public void requireKey(String feature) {
        scope.requireKey(feature);
    }

    /** Equal for views that do the same to the instance's changes. */
    Object effect() {
        return List.of(filters, columns, whenChanged, predicate.map(RowPredicate::bindings));
    }

    private boolean projects() {
        return columns.size() < instance.columns().size();
    }

    /** Refuses what would keep a copy that is made from a snapshot and this view from converging. */
    public void requireCopyable() {
        requireKey("Snapshots");
        if (filters.getOperationsCount() > 0
                && Set.copyOf(filters.getOperationsList()).size() < 3) {
            throw scope.refusal("a snapshot needs every operation to stay right. Remove the operation filter");
        }
        for (int index : instance.shape().key()) {
            if (!columns.contains(index)) {
                throw scope.refusal("a snapshot needs the key column " + name(index) + ". Add it to the columns");
            }
        }
        for (int index : columns) {
            boolean constant = instance.shape().key().contains(index)
                    || instance.columns().get(index).computed();
            if (!whenChanged.isEmpty() && !whenChanged.contains(index) && !constant) {
                throw scope.refusal(
                        "a snapshot's copy of " + name(index)
                                + " would go stale, since changes to it alone are filtered out. Watch it too, or leave the column out");
            }
        }
    }

    private String name(int column) {
        return scope.name(column);
    }

    public Instance instance() {
        return instance;
    }

    public TableSelection filters() {
        return filters;
    }

    public TableSchema schema() {
        return scope.schema(columns);
    }

    /** Whether changes pass as they are. */
    public boolean isPlain() {
        return !projects() && filters.equals(TableSelection.getDefaultInstance());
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
                || (update && projects() && Collections.disjoint(columns, changed))) {
            return Optional.empty();
        }
        List<Integer> key = instance.shape().key();
        boolean keyOnly = filters.getOmitBefore() && !key.isEmpty() && columns.containsAll(key);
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
