package dev.tailrace.sandbox.query;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.api.SqlType;
import dev.tailrace.sandbox.catalog.Context;
import dev.tailrace.sandbox.catalog.Database;
import dev.tailrace.sandbox.catalog.Routine;
import dev.tailrace.sandbox.catalog.SchemaObject;
import dev.tailrace.sandbox.catalog.StoredRoutine;
import dev.tailrace.sandbox.tsql.Expression;
import dev.tailrace.sandbox.tsql.Expression.Condition;
import dev.tailrace.sandbox.tsql.Expression.TypeName;
import dev.tailrace.sandbox.tsql.Name;
import dev.tailrace.sandbox.tsql.Query;
import dev.tailrace.sandbox.types.Collation;
import dev.tailrace.sandbox.types.Types;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Compiles the parts of one statement, and afterwards knows what a run of it needs. */
public final class Compiler {
    /** The tables that the statement uses, by lock key. */
    public final Set<Long> tables = new HashSet<>();

    /** Those that it keeps to itself until its transaction ends. */
    public final Set<Long> exclusive = new HashSet<>();

    final Environment environment;

    private final List<String> variables = new ArrayList<>();
    private BitSet read = new BitSet();
    private int slots;
    private int memos;

    /** Something compiled, with the slots it reads that were there before it. */
    record Tracked<T>(T result, BitSet slots) {}

    public Compiler(Environment environment) {
        this.environment = environment;
    }

    public Frame frame() {
        return new Frame(slots, variables.stream().map(environment::variable).toArray(Variable[]::new), memos);
    }

    public Value value(Expression expression, Scope scope) {
        return new Expressions(this, scope).value(expression);
    }

    public Test test(Condition condition, Scope scope) {
        return new Conditions(this, scope).test(condition);
    }

    public Relation query(Query query, Scope scope) {
        return Relation.of(this, query, scope);
    }

    public int slot() {
        return slots++;
    }

    int memo() {
        return memos++;
    }

    int variable(String name) {
        if (!variables.contains(name)) {
            variables.add(name);
        }
        return variables.indexOf(name);
    }

    Value reads(Value column) {
        read.set(column.slot());
        return column;
    }

    <T> Tracked<T> track(Supplier<T> compilation) {
        BitSet around = read;
        int existing = slots;
        read = new BitSet();
        T result = compilation.get();
        BitSet own = read.get(0, existing);
        around.or(own);
        read = around;
        return new Tracked<>(result, own);
    }

    public Database database() {
        return environment.context("").database();
    }

    /** Finds a routine, checking the permission if it is a database's own. System routines hide the others. */
    public Optional<Routine> routine(Name name, String permission) {
        Context context = environment.context(name.database());
        return environment
                .systemRoutine(name.schemaOrDefault(), name.last())
                .or(() -> context.database()
                        .object(name.schemaOrDefault(), name.last())
                        .filter(StoredRoutine.class::isInstance)
                        .map(object -> ((StoredRoutine) require(context, permission, object)).routine()));
    }

    public static SchemaObject require(Context context, String permission, SchemaObject object) {
        if (!context.access().has(permission, object)) {
            throw new SqlError(
                    229,
                    14,
                    "The %s permission was denied on the object '%s', database '%s', schema '%s'."
                            .formatted(
                                    permission,
                                    object.name(),
                                    context.database().name(),
                                    object.schema()));
        }
        return object;
    }

    /** A built-in or alias type, where the length may be left out as in a declaration. */
    public SqlType type(TypeName type) {
        return type(type, 1)
                .or(() -> alias(type).map(Database.AliasType::base))
                .orElseThrow(() -> new SqlError(2715, "Cannot find data type " + type.name() + "."));
    }

    Optional<SqlType> type(TypeName type, int defaultLength) {
        return Types.declare(type.name().last(), type.arguments(), defaultLength)
                .map(this::inDatabase);
    }

    public Optional<Database.AliasType> alias(TypeName type) {
        return Optional.ofNullable(database()
                .types
                .get(Database.key(type.name().schemaOrDefault(), type.name().last())));
    }

    /** Gives a text type the database's collation. */
    SqlType inDatabase(SqlType type) {
        String collation = database().collation();
        return collation.equals(Collation.DEFAULT) ? type : Types.collated(type, collation);
    }
}
