package dev.tailrace.sandbox.engine;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.catalog.Database;
import dev.tailrace.sandbox.catalog.Index;
import dev.tailrace.sandbox.catalog.Table;
import dev.tailrace.sandbox.catalog.TableColumn;
import dev.tailrace.sandbox.query.Compiler;
import dev.tailrace.sandbox.query.Frame;
import dev.tailrace.sandbox.query.Value;
import dev.tailrace.sandbox.storage.Rows;
import dev.tailrace.sandbox.storage.Transaction;
import dev.tailrace.sandbox.storage.Tree;
import dev.tailrace.sandbox.types.Errors;
import dev.tailrace.sandbox.types.Ordering;
import dev.tailrace.sandbox.types.Temporals;
import dev.tailrace.sandbox.types.Types;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** A table's definition while a statement changes it. */
final class TableDraft {
    final Table old;
    final List<TableColumn> columns;
    final List<Index> indexes;
    final List<TableColumn.Formula> checks;

    /** The added columns whose default also goes into the rows that are there, though they allow nulls. */
    final List<Integer> withValues = new ArrayList<>();

    String name;
    int lastColumnId;

    TableDraft(Table old) {
        this.old = old;
        columns = new ArrayList<>(old.columns());
        indexes = new ArrayList<>(old.indexes());
        checks = new ArrayList<>(old.checks());
        name = old.name();
        lastColumnId = old.lastColumnId();
    }

    Optional<TableColumn> find(String column) {
        return columns.stream()
                .filter(each -> each.name().equalsIgnoreCase(column))
                .findFirst();
    }

    TableColumn column(String column, int errorIfMissing) {
        return find(column).orElseThrow(() -> Errors.notFound(errorIfMissing, "column", column));
    }

    void requireFree(String column) {
        if (find(column).isPresent()) {
            throw new SqlError(
                    2705, "Column name '" + column + "' in table '" + name + "' is specified more than once.");
        }
    }

    void requireNoIndexOn(TableColumn column) {
        if (indexes.stream().anyMatch(index -> index.columnIds().contains(column.id()))) {
            throw new SqlError(5074, "An index is dependent on column '" + column.name() + "'.");
        }
    }

    void edit(TableColumn column, UnaryOperator<TableColumn> change) {
        columns.replaceAll(each -> each.id() == column.id() ? change.apply(each) : each);
    }

    Table build(Database database, LocalDateTime modified, Rows rows) {
        return new Table(
                database.id(),
                old.id(),
                old.schema(),
                name,
                List.copyOf(columns),
                List.copyOf(indexes),
                List.copyOf(checks),
                lastColumnId,
                old.created(),
                modified,
                rows);
    }

    /** Puts a change of names in the catalog. */
    void rename(SessionContext context) {
        Table table = build(context.database(), modified(context), old.rows());
        try {
            new RowMaker(new Compiler(context.session), context.session, table);
        } catch (SqlError e) {
            throw new SqlError(15336, "A column that a computed column or a check uses cannot be renamed.");
        }
        context.save(table);
    }

    /** Puts the table in the catalog, with new storage into which the old rows are copied or not. */
    void save(SessionContext context, boolean keepRows) {
        Transaction transaction = context.session.transaction();
        indexes.sort(Comparator.comparingInt(Index::id));
        Rows rows =
                transaction.create(trees(), keepRows ? old.rows().identities().get() : 0);
        Table table = build(context.database(), modified(context), rows);
        Compiler compiler = new Compiler(context.session);
        RowMaker maker = new RowMaker(compiler, context.session, table);
        int slot = compiler.slot();
        Map<Integer, Value> values = new HashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            TableColumn column = columns.get(i);
            int before = old.position(column.id());
            Value automatic = maker.automatic(column);
            if (before >= 0) {
                values.put(
                        i, maker.storable(Value.column(old.columns().get(before).type(), slot, before), column));
            } else if (!column.nullable() || withValues.contains(column.id()) || RowMaker.stamp(column)) {
                values.put(i, automatic);
            }
        }
        if (keepRows) {
            Frame frame = compiler.frame();
            transaction.scan(old.rows(), 0, null, null, false, before -> {
                frame.rows[slot] = before;
                Object[] row = new Object[columns.size() + 1];
                row[columns.size()] = before[before.length - 1];
                Writer.add(transaction, table, maker.fill(row, values, frame));
                return true;
            });
        }
        transaction.drop(old.rows());
        context.save(table);
    }

    /** A {@code datetime} that is later than the last, however quickly the changes came. */
    private LocalDateTime modified(SessionContext context) {
        LocalDateTime now = Temporals.toDatetime(context.now());
        boolean tooSoon = !old.columns().isEmpty()
                && !now.isAfter(old.modified())
                && now.plusSeconds(1).isAfter(old.modified());
        return tooSoon ? Temporals.toDatetime(old.modified().plusNanos(3_400_000)) : now;
    }

    /** One for each index, after one for the heap if no index is clustered. */
    private List<Tree> trees() {
        List<Tree> trees = new ArrayList<>();
        if (indexes.isEmpty() || !indexes.get(0).clustered()) {
            trees.add(tree(List.of(), false));
        }
        indexes.forEach(index -> trees.add(tree(index.columnIds(), index.unique())));
        return trees;
    }

    private Tree tree(List<Integer> columnIds, boolean unique) {
        List<Integer> positions = new ArrayList<>();
        List<Comparator<Object>> orders = new ArrayList<>();
        for (int id : columnIds) {
            int position = IntStream.range(0, columns.size())
                    .filter(i -> columns.get(i).id() == id)
                    .findFirst()
                    .orElseThrow();
            TableColumn column = columns.get(position);
            if (Types.large(column.type())) {
                throw new SqlError(
                        1919, "Column '" + column.name() + "' is of a type that is invalid for use as a key column.");
            }
            positions.add(position);
            orders.add(Ordering.of(column.type()));
        }
        if (!unique) {
            positions.add(columns.size());
            orders.add(Ordering.of(Types.BIGINT));
        }
        return new Tree(positions, orders);
    }
}
