package dev.tailrace.sandbox.engine;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.api.SqlType;
import dev.tailrace.sandbox.catalog.Table;
import dev.tailrace.sandbox.catalog.TableColumn;
import dev.tailrace.sandbox.query.Compiler;
import dev.tailrace.sandbox.query.Frame;
import dev.tailrace.sandbox.query.Scope;
import dev.tailrace.sandbox.query.Sources;
import dev.tailrace.sandbox.query.Test;
import dev.tailrace.sandbox.query.Value;
import dev.tailrace.sandbox.tsql.Expression;
import dev.tailrace.sandbox.tsql.Name;
import dev.tailrace.sandbox.types.Binaries;
import dev.tailrace.sandbox.types.Collation;
import dev.tailrace.sandbox.types.Errors;
import dev.tailrace.sandbox.types.Numbers;
import dev.tailrace.sandbox.types.Types;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Makes a table's rows out of what a statement assigns: it converts, fills in, computes and checks. */
final class RowMaker {
    private final Compiler compiler;
    private final EngineSession session;
    private final Table table;
    private final int slot;
    private final Map<Integer, Value> computed = new LinkedHashMap<>();
    private final Map<String, Test> checks = new LinkedHashMap<>();

    RowMaker(Compiler compiler, EngineSession session, Table table) {
        this.compiler = compiler;
        this.session = session;
        this.table = table;
        this.slot = compiler.slot();
        Scope own =
                new Scope(null).add(new Scope.Range(Name.of(table.name()), slot, Sources.columns(table), null, false));
        for (int i = 0; i < table.columns().size(); i++) {
            TableColumn column = table.columns().get(i);
            if (column.formula() != null) {
                computed.put(
                        i, compiler.value(column.formula().expression(), own).cast(column.type()));
            }
        }
        table.checks()
                .forEach(check ->
                        checks.put(check.name(), compiler.test((Expression.Condition) check.expression(), own)));
    }

    /** The columns that an INSERT with no list of columns fills. */
    List<String> insertable() {
        return table.columns().stream()
                .filter(column -> !column.computed() && column.identity() == null)
                .map(TableColumn::name)
                .toList();
    }

    int position(String name) {
        return table.position(
                table.column(name).orElseThrow(() -> Errors.noColumn(name)).id());
    }

    /** Compiles the values of a statement. A null among them stands for DEFAULT. */
    List<Value> compile(List<Expression> expressions, Scope scope) {
        List<Value> values = new ArrayList<>();
        expressions.forEach(
                each -> values.add(each instanceof Expression.Default ? null : compiler.value(each, scope)));
        return values;
    }

    Function<Frame, Object[]> inserting(List<String> names, List<Value> values) {
        Map<Integer, Value> all = assignments(names, values, true);
        for (int i = 0; i < table.columns().size(); i++) {
            TableColumn column = table.columns().get(i);
            if (!all.containsKey(i) && (column.identity() != null || column.fallback() != null || stamp(column))) {
                all.put(i, automatic(column));
            }
        }
        int width = table.columns().size();
        return frame -> {
            Object[] row = new Object[width + 1];
            row[width] = session.engine.store.next();
            return fill(row, all, frame);
        };
    }

    /** The row to update is in the slot. */
    Function<Frame, Object[]> updating(int target, List<String> names, List<Value> values) {
        Map<Integer, Value> all = assignments(names, values, false);
        table.columns().stream()
                .filter(RowMaker::stamp)
                .forEach(column -> all.put(table.position(column.id()), automatic(column)));
        return frame -> fill(frame.rows[target].clone(), all, frame);
    }

    private Map<Integer, Value> assignments(List<String> names, List<Value> values, boolean inserting) {
        if (names.size() != values.size()) {
            throw new SqlError(213, "Column name or number of supplied values does not match table definition.");
        }
        Map<Integer, Value> all = new LinkedHashMap<>();
        for (int i = 0; i < names.size(); i++) {
            int position = position(names.get(i));
            TableColumn column = table.columns().get(position);
            Value value = values.get(i);
            if (column.computed() || (stamp(column) && value != null && !value.equals(Value.NULL))) {
                throw new SqlError(
                        column.computed() ? 271 : 273, "The column \"" + column.name() + "\" cannot be modified.");
            }
            Value stored = value == null || stamp(column) ? automatic(column) : storable(value, column);
            if (all.put(
                            position,
                            column.identity() == null ? stored : explicitIdentity(stored, column.identity(), inserting))
                    != null) {
                throw new SqlError(264, "The column name '" + column.name() + "' is specified more than once.");
            }
        }
        return all;
    }

    private Value explicitIdentity(Value value, TableColumn.Identity identity, boolean inserting) {
        if (!inserting) {
            throw new SqlError(8102, "Cannot update an identity column.");
        }
        if (!session.settings.on("identity_insert " + table.lockKey())) {
            throw new SqlError(
                    544,
                    "Cannot insert explicit value for identity column in table '%s' when IDENTITY_INSERT is set to OFF."
                            .formatted(table.name()));
        }
        return value.map(value.type(), given -> {
            long used = (((Number) given).longValue() - identity.seed()) / identity.step() + 1;
            table.rows().identities().accumulateAndGet(used, Math::max);
            return given;
        });
    }

    static boolean stamp(TableColumn column) {
        return column.type().kind() == SqlType.Kind.TIMESTAMP;
    }

    /** What a column gets when no value is given. */
    Value automatic(TableColumn column) {
        TableColumn.Identity identity = column.identity();
        if (identity != null) {
            return new Value(column.type(), frame -> {
                long next = identity.seed()
                        + identity.step() * table.rows().identities().getAndIncrement();
                session.lastIdentity = next;
                return Numbers.fit(next, column.type());
            });
        }
        if (stamp(column)) {
            return new Value(column.type(), frame -> Binaries.ofInteger(session.engine.store.next(), 8, 8));
        }
        return column.fallback() == null
                ? Value.NULL
                : storable(compiler.value(column.fallback().expression(), new Scope(null)), column);
    }

    /** Unlike a cast, storing a value refuses to cut it short. */
    Value storable(Value value, TableColumn column) {
        SqlType type = column.type();
        if (type.length() <= 0 || value.type().equals(type) || Types.family(value.type()) != Types.family(type)) {
            return value.assignTo(type);
        }
        SqlType whole = Types.collated(Types.fitting(Types.varying(type), SqlType.MAX), type.collation());
        Collation collation = Collation.of(type);
        return value.assignTo(whole)
                .map(whole, full -> {
                    int length = full instanceof String text
                            ? Collation.trimmedLength(text)
                                    + (Types.unicode(type) ? 0 : collation.byteLength(text) - text.length())
                            : ((byte[]) full).length;
                    if (length > type.length()) {
                        throw new SqlError(
                                2628,
                                "String or binary data would be truncated in table '%s', column '%s'."
                                        .formatted(table, column.name()));
                    }
                    return full;
                })
                .cast(type);
    }

    Object[] fill(Object[] row, Map<Integer, Value> values, Frame frame) {
        values.forEach((position, value) -> row[position] = value.get(frame));
        frame.rows[slot] = row;
        computed.forEach((position, value) -> row[position] = value.get(frame));
        for (int i = 0; i < table.columns().size(); i++) {
            if (row[i] == null && !table.columns().get(i).nullable()) {
                throw new SqlError(
                        515,
                        "Cannot insert the value NULL into column '%s', table '%s'; column does not allow nulls."
                                .formatted(table.columns().get(i).name(), table));
            }
        }
        checks.forEach((name, check) -> {
            if (Boolean.FALSE.equals(check.run(frame))) {
                throw new SqlError(547, "The statement conflicted with the CHECK constraint \"" + name + "\".");
            }
        });
        return row;
    }
}
