package dev.tailrace.sandbox.engine;

import dev.tailrace.sandbox.api.Column;
import dev.tailrace.sandbox.api.Results;
import dev.tailrace.sandbox.api.SqlError;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps the rows that it is sent, and throws the errors. */
final class Collector implements Results {
    final List<Object[]> rows = new ArrayList<>();
    List<Column> columns = List.of();

    @Override
    public void columns(List<Column> latest) {
        columns = latest;
    }

    @Override
    public void row(@Nullable Object[] values) {
        rows.add(values.clone());
    }

    @Override
    public void done(Statement statement, long count) {}

    @Override
    public void error(SqlError error) {
        throw error;
    }

    @Override
    public void info(int number, String message) {}

    @Override
    public void databaseChanged(String name) {}

    @Override
    public void transaction(Transaction event) {}
}
