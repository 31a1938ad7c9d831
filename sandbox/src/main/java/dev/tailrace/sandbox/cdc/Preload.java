package dev.tailrace.sandbox.cdc;

import static dev.tailrace.sandbox.catalog.Routine.Parameter.required;

import dev.tailrace.sandbox.api.Column;
import dev.tailrace.sandbox.api.Results;
import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.catalog.Context;
import dev.tailrace.sandbox.catalog.Routine;
import dev.tailrace.sandbox.catalog.Table;
import dev.tailrace.sandbox.engine.Extension.RowChange;
import dev.tailrace.sandbox.engine.Extension.Write;
import dev.tailrace.sandbox.types.Casts;
import dev.tailrace.sandbox.types.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * {@code sandbox.preload_inserts}: captures a query's rows as committed inserts, without writing to the source table.
 * They pass through the log, so they keep their order with other commits.
 */
final class Preload implements Results {
    private final Table source;
    private final int[] positions;
    private final List<Function<Object, Object>> casts = new ArrayList<>();
    private final List<RowChange> rows = new ArrayList<>();

    private Preload(Instance instance, Table source) {
        this.source = source;
        positions = instance.columnIds().stream()
                .mapToInt(source::position)
                .filter(at -> at >= 0)
                .toArray();
    }

    static void register(Captures captures) {
        var parameters = List.of(
                required("@capture_instance", Types.SYSNAME),
                required("@query", Types.STRING),
                required("@rows_per_transaction", Types.INT));
        captures.host.register(
                "sandbox",
                "preload_inserts",
                new Routine.Procedure(parameters, (context, arguments, results) -> run(context, captures, arguments)));
    }

    private static void run(Context context, Captures captures, @Nullable Object[] arguments) {
        Captures.requireSysadmin(context);
        Scanner.requireNoTransaction(context);
        Capture capture = captures.enabled(context);
        Instance instance = capture.instances.require(context, arguments[0]);
        long size = JobProcedures.setting("@rows_per_transaction", arguments[2], 0, 1, Integer.MAX_VALUE);
        var loaded = new Preload(instance, instance.source(context));
        context.query(loaded, Sql.text(arguments[1]));
        for (long from = 0; from < loaded.rows.size(); from += size) {
            List<RowChange> part = loaded.rows.subList((int) from, (int) Math.min(from + size, loaded.rows.size()));
            capture.log(
                    context,
                    LogRecords.journal(
                            capture.log,
                            List.of(instance),
                            new Write(loaded.source, Statement.INSERT, Set.of(), part)));
        }
        capture.scanner.scan(context, Jobs.Settings.DEFAULT.maxTransactions(), Long.MAX_VALUE);
    }

    @Override
    public void columns(List<Column> columns) {
        if (columns.size() != positions.length || !casts.isEmpty()) {
            throw new SqlError(
                    213, "@query must return one result with the " + positions.length + " captured columns, in order.");
        }
        for (int i = 0; i < positions.length; i++) {
            casts.add(Casts.between(
                    columns.get(i).type(), source.columns().get(positions[i]).type(), Casts.NO_STYLE));
        }
    }

    @Override
    public void row(@Nullable Object[] values) {
        Object[] row = new Object[source.columns().size()];
        for (int i = 0; i < positions.length; i++) {
            if (values[i] != null) {
                row[positions[i]] = casts.get(i).apply(values[i]);
            }
        }
        rows.add(new RowChange(null, row));
    }

    @Override
    public void error(SqlError error) {
        throw error;
    }

    @Override
    public void done(Statement statement, long count) {}

    @Override
    public void info(int number, String message) {}

    @Override
    public void databaseChanged(String name) {}

    @Override
    public void transaction(Transaction event) {}
}
