package dev.tailrace.service.archive;

import dev.tailrace.service.catalog.Column;
import dev.tailrace.service.catalog.Grants;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.catalog.Shape;
import dev.tailrace.service.catalog.Table;
import dev.tailrace.service.catalog.TableName;
import dev.tailrace.service.view.Scope;
import dev.tailrace.v1.TableSchema;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The columns that are archived of one table: the rule's, the changed-by column, and the key of each capture instance.
 * They are grants and not a filter, since a filter's columns must be in every instance, which a new key need not be.
 */
final class KeptColumns implements Grants {
    private final List<String> typed;
    private final Set<String> names;

    KeptColumns(ArchiveRule rule, Optional<String> changedBy, Stream<Instance> instances) {
        typed = rule.columns().isEmpty()
                ? List.of()
                : Stream.concat(rule.columns().stream(), changedBy.stream()).toList();
        names = instances.flatMap(this::needed).collect(Collectors.toSet());
    }

    private Stream<String> needed(Instance instance) {
        return Stream.concat(
                        instance.shape().key().stream(),
                        typed.stream()
                                .flatMap(name -> Shape.indexOf(instance.columns(), name).stream()
                                        .boxed()))
                .map(index -> instance.columns().get(index).name());
    }

    /** False for an instance that has since brought another key. */
    boolean suit(Instance instance) {
        return typed.isEmpty() || needed(instance).allMatch(names::contains);
    }

    /** Throws if the rule names a column that the instance lacks. */
    void requireIn(Instance instance) {
        typed.forEach(new Scope(instance, Grants.ALL)::indexOf);
    }

    TableSchema schema(Instance instance) {
        Scope scope = new Scope(instance, this);
        return scope.schema(scope.columns()).toBuilder().clearId().build();
    }

    List<String> leftOut(Instance instance) {
        return instance.columns().stream()
                .map(Column::name)
                .filter(name -> !allows(instance.table(), name))
                .toList();
    }

    @Override
    public boolean allows(TableName table) {
        return true;
    }

    @Override
    public boolean allows(TableName table, String column) {
        return typed.isEmpty() || names.contains(column);
    }

    @Override
    public boolean allowsEveryColumn(TableName table) {
        return typed.isEmpty();
    }

    @Override
    public boolean mayBe(Table hidden) {
        return true;
    }
}
