package dev.tailrace.service.view;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_COLUMN_UNREADABLE;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_INVALID_FILTER;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_PERMISSION_DENIED;

import dev.tailrace.service.catalog.Column;
import dev.tailrace.service.catalog.Grants;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.catalog.NamePattern;
import dev.tailrace.service.catalog.Shape;
import dev.tailrace.service.encoding.Messages;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.v1.TableSchema;
import java.util.List;
import java.util.stream.IntStream;

/** The columns of a capture instance that a caller may see, and the errors that speak of no others. */
public record Scope(Instance instance, Grants grants) {
    /** Indexes into the instance's columns, ascending. */
    public List<Integer> columns() {
        return IntStream.range(0, instance.columns().size())
                .filter(index -> grants.allows(instance.table(), name(index)))
                .boxed()
                .toList();
    }

    public boolean hasKey() {
        return columns().containsAll(instance.shape().key());
    }

    /** Refuses a table whose rows the caller cannot tell apart. The feature is named in the plural. */
    public void requireKey(String feature) {
        if (!hasKey()) {
            throw TailraceException.ofTable(
                    ERROR_REASON_PERMISSION_DENIED,
                    instance.table(),
                    feature + " of " + instance.table() + " need its key, which you are not granted.");
        }
        instance.requireKey(feature);
    }

    /** Describes the given columns. */
    public TableSchema schema(List<Integer> columns) {
        return Messages.schema(instance, columns, uncaptured());
    }

    /** Finds a column by a name as people type it. */
    public int indexOf(String typed) {
        List<Integer> visible = columns();
        List<Column> columns = visible.stream().map(instance.columns()::get).toList();
        return visible.get(Shape.indexOf(columns, typed).orElseThrow(() -> unknown(NamePattern.unquote(typed))));
    }

    String name(int column) {
        return instance.columns().get(column).name();
    }

    void requireReadable(int column) {
        instance.columns().get(column).problem().ifPresent(problem -> {
            throw TailraceException.ofTable(ERROR_REASON_COLUMN_UNREADABLE, instance.table(), problem);
        });
    }

    TailraceException refusal(String why) {
        return TailraceException.ofTable(
                ERROR_REASON_INVALID_FILTER, instance.table(), "Cannot filter " + instance.table() + ": " + why + ".");
    }

    private List<String> uncaptured() {
        return instance.shape().uncaptured().stream()
                .filter(name -> grants.allows(instance.table(), name))
                .toList();
    }

    private TailraceException unknown(String name) {
        if (uncaptured().stream().anyMatch(name::equalsIgnoreCase)) {
            return refusal("column " + name + " is not captured. Make a capture instance that has it");
        }
        List<String> names = columns().stream().map(this::name).toList();
        String why = names.stream().anyMatch(name::equalsIgnoreCase)
                ? "case alone tells its columns named '" + name + "' apart"
                : "it has no column '" + name + "'";
        return refusal(why + ". Its captured columns are " + String.join(", ", names));
    }
}
