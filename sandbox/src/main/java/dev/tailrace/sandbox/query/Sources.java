package dev.tailrace.sandbox.query;

import dev.tailrace.sandbox.api.Column;
import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.catalog.Context;
import dev.tailrace.sandbox.catalog.Routine;
import dev.tailrace.sandbox.catalog.Table;
import dev.tailrace.sandbox.tsql.Name;
import dev.tailrace.sandbox.tsql.Query;
import dev.tailrace.sandbox.types.Casts;
import dev.tailrace.sandbox.types.Errors;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds out what a member of a FROM clause stands for. */
public record Sources(Compiler compiler, Scope scope) {
    /** These lock the whole table here, which is more than SQL Server would lock. */
    private static final Set<String> LOCKING_HINTS =
            Set.of("tablockx", "xlock", "updlock", "holdlock", "serializable", "repeatableread");

    record Source(Scope.Range range, Relation.Sender rows) {}

    public static List<Column> columns(Table table) {
        return table.columns().stream()
                .map(column -> new Column(column.name(), column.type()))
                .toList();
    }

    Source resolve(Query.Source source) {
        if (source instanceof Query.Derived derived) {
            return derived(derived, derived.alias(), scope);
        }
        Query.Named named = (Query.Named) source;
        Name name = named.name();
        String alias = named.alias().isEmpty() ? name.last() : named.alias();
        for (Scope level = scope; level != null && name.parts().size() == 1; level = level.outer) {
            if (level.commonTable != null && level.commonTable.alias().equalsIgnoreCase(name.last())) {
                return derived(level.commonTable, alias, new Scope(level.outer));
            }
        }
        Name exposed = named.alias().isEmpty() ? Name.of(name.schemaOrDefault(), alias) : Name.of(alias);
        if (name.toString().startsWith("@")) {
            int index = compiler.variable(name.last());
            return new Source(
                    range(exposed, compiler.environment.variable(name.last()).columns, null, false),
                    (frame, receiver) -> frame.variables[index].rows.stream().allMatch(receiver));
        }
        Context context = compiler.environment.context(name.database());
        Table table =
                context.database().table(name.schemaOrDefault(), name.last()).orElse(null);
        if (table == null) {
            return function(named, exposed, context);
        }
        Compiler.require(context, "SELECT", table);
        compiler.tables.add(table.lockKey());
        if (compiler.environment.holdsReadLocks() || !Collections.disjoint(named.hints(), LOCKING_HINTS)) {
            compiler.exclusive.add(table.lockKey());
        }
        return new Source(
                range(exposed, columns(table), table, !context.access().has("UNMASK", table)),
                (frame, receiver) ->
                        compiler.environment.transaction().scan(table.rows(), 0, null, null, false, receiver));
    }

    private Source function(Query.Named named, Name exposed, Context context) {
        if (!(compiler.routine(named.name(), "SELECT").orElse(null) instanceof Routine.TableFunction function)) {
            throw Errors.noObject(named.name());
        }
        List<Value> arguments = Expressions.arguments(
                named.name(), function.parameters(), new Expressions(compiler, scope).values(named.arguments()));
        return new Source(range(exposed, function.columns(), null, false), (frame, receiver) -> {
            for (Object[] row : function.body().rows(context, Value.row(arguments, frame))) {
                Arrays.setAll(row, i -> Casts.normalize(row[i]));
                if (!receiver.test(row)) {
                    return false;
                }
            }
            return true;
        });
    }

    private Source derived(Query.Derived derived, String alias, Scope within) {
        Relation relation = compiler.query(derived.query(), within);
        List<Column> own = relation.columns();
        List<String> names =
                derived.columns().isEmpty() ? own.stream().map(Column::name).toList() : derived.columns();
        if (names.size() != own.size() || (names.contains("") && !alias.isEmpty())) {
            throw new SqlError(8155, "Each column of '" + alias + "' needs exactly one name.");
        }
        List<Column> columns = IntStream.range(0, own.size())
                .mapToObj(i -> new Column(names.get(i), own.get(i).type()))
                .toList();
        return new Source(range(Name.of(alias), columns, null, false), relation.rows());
    }

    private Scope.Range range(Name name, List<Column> columns, @Nullable Table table, boolean masked) {
        return new Scope.Range(name, compiler.slot(), columns, table, masked);
    }
}
