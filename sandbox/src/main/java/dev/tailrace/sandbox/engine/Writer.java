package dev.tailrace.sandbox.engine;

import dev.tailrace.sandbox.api.Results;
import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.catalog.Index;
import dev.tailrace.sandbox.catalog.Table;
import dev.tailrace.sandbox.engine.Extension.RowChange;
import dev.tailrace.sandbox.query.Compiler;
import dev.tailrace.sandbox.query.Frame;
import dev.tailrace.sandbox.storage.Rows;
import dev.tailrace.sandbox.storage.Transaction;
import dev.tailrace.sandbox.storage.Tree;
import dev.tailrace.sandbox.tsql.Name;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Applies all the changes of one statement to its table, so that keys need be unique only at the end. */
final class Writer {
    /** Another transaction changed a row after the statement read it. The statement is undone and run again. */
    static final class Conflict extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Conflict() {
            super(null, null, false, false);
        }
    }

    final Table table;
    final RowMaker maker;

    private final SessionContext context;
    private final Results.Statement statement;
    private final Output.Compiled output;
    private final Set<Integer> assigned = new HashSet<>();

    Writer(Compiler compiler, EngineSession session, Name name, Results.Statement statement, Output output) {
        this.context = session.context(name.database());
        this.table = session.table(name, 208);
        this.statement = statement;
        this.maker = new RowMaker(compiler, session, table);
        this.output = output.compile(compiler, table);
        compiler.tables.add(table.lockKey());
        if (statement != Results.Statement.MERGE) {
            require(statement.name());
        }
    }

    void require(String permission) {
        Compiler.require(context, permission, table);
    }

    void assigns(List<String> names) {
        names.forEach(
                name -> assigned.add(table.columns().get(maker.position(name)).id()));
    }

    /** Tells a stored row, which ends in its id, from the nulls of an outer join. */
    boolean holds(Object[] row) {
        return row.length > table.columns().size();
    }

    long apply(List<RowChange> changes, Frame frame, Results results) {
        EngineSession session = context.session;
        Transaction transaction = session.transaction();
        transaction.lockShared(table.lockKey());
        Rows rows = table.rows();
        for (int tree = 0; tree < rows.trees().size(); tree++) {
            Tree order = rows.trees().get(tree);
            for (RowChange change : changes) {
                if (change.before() != null
                        && !transaction.replace(
                                rows, tree, change.before(), inPlace(order, change) ? change.after() : null)) {
                    throw new Conflict();
                }
            }
            for (RowChange change : changes) {
                if (change.after() != null && !inPlace(order, change)) {
                    add(transaction, table, tree, change.after());
                }
            }
        }
        if (!changes.isEmpty()) {
            session.transactions.wrote(context.database());
            var write = new Extension.Write(table, statement, assigned, changes);
            session.engine.extensions.forEach(extension -> extension.afterWrite(context, write));
        }
        output.send(changes, frame, results);
        return changes.size();
    }

    private static boolean inPlace(Tree tree, RowChange change) {
        return change.before() != null
                && change.after() != null
                && tree.compare(tree.key(change.before()), tree.key(change.after())) == 0;
    }

    static void add(Transaction transaction, Table table, Object[] row) {
        for (int tree = 0; tree < table.rows().trees().size(); tree++) {
            add(transaction, table, tree, row);
        }
    }

    private static void add(Transaction transaction, Table table, int tree, Object[] row) {
        if (transaction.add(table.rows(), tree, row)) {
            return;
        }
        boolean heap = table.indexes().size() < table.rows().trees().size();
        Index index = table.indexes().get(heap ? tree - 1 : tree);
        throw index.kind() == Index.Kind.UNIQUE
                ? new SqlError(
                        2601,
                        14,
                        "Cannot insert duplicate key row in object '%s' with unique index '%s'."
                                .formatted(table, index.name()))
                : new SqlError(
                        2627,
                        14,
                        "Violation of %s KEY constraint '%s'. Cannot insert duplicate key in object '%s'."
                                .formatted(index.primary() ? "PRIMARY" : "UNIQUE", index.name(), table));
    }
}
