package dev.tailrace.sandbox.odbc;

import dev.tailrace.sandbox.api.Column;
import dev.tailrace.sandbox.api.Results;
import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.catalog.Columns;
import dev.tailrace.sandbox.catalog.Context;
import dev.tailrace.sandbox.catalog.Index;
import dev.tailrace.sandbox.catalog.Routine;
import dev.tailrace.sandbox.catalog.Routine.Parameter;
import dev.tailrace.sandbox.catalog.Table;
import dev.tailrace.sandbox.query.Like;
import dev.tailrace.sandbox.types.Casts;
import dev.tailrace.sandbox.types.Types;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The catalog procedures behind drivers' metadata calls. Each takes a table, a schema and a database first. */
public final class OdbcProcedures {
    private static final String TABLE = "TABLE_QUALIFIER sysname, TABLE_OWNER sysname, TABLE_NAME sysname, ";

    private OdbcProcedures() {}

    /** By their names in {@code sys}. */
    public static Map<String, Routine> all() {
        Routine statistics = procedure("@index_name @is_unique @accuracy", false, """
                NON_UNIQUE smallint, INDEX_QUALIFIER sysname, INDEX_NAME sysname, TYPE smallint, SEQ_IN_INDEX smallint,
                COLUMN_NAME sysname, COLLATION char(1), CARDINALITY int, PAGES int, FILTER_CONDITION varchar(128)""", OdbcProcedures::statistics);
        return Map.of(
                "sp_tables",
                procedure("@table_type", true, "TABLE_TYPE varchar(32), REMARKS varchar(254)", OdbcProcedures::tables),
                "sp_columns_100",
                procedure("@column_name @NameScope @ODBCVer", true, OdbcColumn.COLUMNS, OdbcProcedures::columns),
                "sp_pkeys",
                procedure("", false, "COLUMN_NAME sysname, KEY_SEQ smallint, PK_NAME sysname", OdbcProcedures::keys),
                "sp_statistics",
                statistics,
                "sp_statistics_100",
                statistics);
    }

    private static Stream<Object[]> tables(Table table, Object[] arguments) {
        boolean wanted = Objects.toString(arguments[3], "'TABLE'").contains("'TABLE'");
        return wanted ? Stream.<Object[]>of(new Object[] {"TABLE", null}) : Stream.empty();
    }

    private static Stream<Object[]> columns(Table table, Object[] arguments) {
        Predicate<String> wanted = matcher(arguments[3], true);
        return table.columns().stream()
                .filter(column -> wanted.test(column.name()))
                .map(column -> OdbcColumn.describe(column, table.position(column.id()) + 1));
    }

    private static Stream<Object[]> keys(Table table, Object[] arguments) {
        return table.primaryKey().stream()
                .flatMap(key -> IntStream.range(0, key.columnIds().size())
                        .mapToObj(i -> new Object[] {name(table, key, i), i + 1, key.name()}));
    }

    private static Stream<Object[]> statistics(Table table, Object[] arguments) {
        Predicate<String> wanted = matcher(arguments[3], true);
        return table.indexes().stream()
                .filter(index -> wanted.test(index.name()) && (index.unique() || !"Y".equals(arguments[4])))
                .flatMap(index -> IntStream.range(0, index.columnIds().size()).mapToObj(i -> new Object[] {
                    index.unique() ? 0 : 1,
                    table.name(),
                    index.name(),
                    index.clustered() ? 1 : 3,
                    i + 1,
                    name(table, index, i),
                    index.descending().contains(index.columnIds().get(i)) ? "D" : "A",
                    null,
                    null,
                    null
                }));
    }

    private static String name(Table table, Index index, int keyColumn) {
        return table.columns()
                .get(table.position(index.columnIds().get(keyColumn)))
                .name();
    }

    private static Predicate<String> matcher(@Nullable Object wanted, boolean pattern) {
        if (!(wanted instanceof String text)) {
            return name -> true;
        }
        return pattern ? Like.pattern(text, "", false).asMatchPredicate() : text::equalsIgnoreCase;
    }

    private static Routine procedure(
            String moreParameters,
            boolean patterns,
            String moreColumns,
            BiFunction<Table, Object[], Stream<Object[]>> describe) {
        List<Column> columns = Columns.of(TABLE + moreColumns);
        List<Parameter> parameters = Stream.of(
                        ("@table_name @table_owner @table_qualifier " + moreParameters).split(" "))
                .map(name -> Parameter.optional(name, Types.nvarchar(384), null))
                .toList();
        return new Routine.Procedure(parameters, (context, arguments, results) -> {
            List<Object[]> rows = matching(context, arguments, patterns)
                    .flatMap(table -> describe.apply(table, arguments)
                            .map(rest -> Stream.concat(
                                            Stream.of(context.database().name(), table.schema(), table.name()),
                                            Arrays.stream(rest))
                                    .map(Casts::normalize)
                                    .toArray()))
                    .toList();
            results.columns(columns);
            rows.forEach(results::row);
            results.done(Results.Statement.SELECT, rows.size());
        });
    }

    private static Stream<Table> matching(Context context, Object[] arguments, boolean patterns) {
        if (!matcher(arguments[2], false).test(context.database().name())) {
            throw new SqlError(15250, "The database name in the qualifier must be the name of the current database.");
        }
        Predicate<String> name = matcher(arguments[0], patterns);
        Predicate<String> schema = matcher(arguments[1], patterns);
        return context.database().tables().stream()
                .filter(table -> name.test(table.name())
                        && schema.test(table.schema())
                        && context.access().sees(table))
                .sorted(Comparator.comparing(Table::toString, String.CASE_INSENSITIVE_ORDER));
    }
}
