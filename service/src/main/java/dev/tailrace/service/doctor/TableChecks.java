package dev.tailrace.service.doctor;

import dev.tailrace.service.admin.Audience;
import dev.tailrace.service.admin.CdcInstance;
import dev.tailrace.service.admin.Login;
import dev.tailrace.service.admin.Names;
import dev.tailrace.service.admin.Observed;
import dev.tailrace.service.admin.UserTable;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.v1.Finding;
import dev.tailrace.v1.KnownSubscriber;
import io.smallrye.mutiny.Uni;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/** Whether the capture instances fit their tables. */
record TableChecks(Login login, Observed observed, Audience audience) {
    private static final String LIMIT =
            "SELECT CAST(value_in_use AS int) FROM sys.configurations WHERE name = N'max text repl size (B)'";

    /** Finding nothing is fine only if every captured table was seen. */
    static Finding clean(Observed observed, Check check, String summary) {
        return observed.blind() || !observed.hidden().isEmpty()
                ? check.unchecked("The login cannot see every captured table.", "See grants.")
                : check.ok(summary);
    }

    /** The columns of a kind that either instance captures, as {@code table.column}. */
    static List<String> columns(Observed observed, Predicate<UserTable.Field> kind) {
        return named(
                observed,
                (table, newest) -> observed.instancesOf(table).stream()
                        .flatMap(instance -> table.capturedBy(instance).stream())
                        .filter(kind)
                        .distinct()
                        .toList());
    }

    private static List<String> named(
            Observed observed, BiFunction<UserTable, CdcInstance, List<UserTable.Field>> columns) {
        return observed.captured().stream()
                .flatMap(table -> columns.apply(table, observed.newest(table).orElseThrow()).stream()
                        .map(column -> table.name() + "." + column.name()))
                .toList();
    }

    Finding uncaptured() {
        List<String> added = named(observed, (table, newest) -> newest.altered() ? table.after(newest) : List.of());
        if (!added.isEmpty()) {
            return Check.UNCAPTURED_COLUMNS.warning(
                    "These columns of altered tables are not captured: " + Names.list(added) + ".",
                    "Run 'tailrace roll TABLE', unless they are left out on purpose.");
        }
        List<String> left = named(
                observed,
                (table, newest) -> table.columns().stream()
                        .filter(column -> !newest.columns().containsKey(column.id()))
                        .toList());
        return clean(
                observed,
                Check.UNCAPTURED_COLUMNS,
                left.isEmpty() ? "Every column is captured." : "Left out: " + Names.list(left) + ".");
    }

    Finding oldInstances() {
        List<String> old = new ArrayList<>();
        for (UserTable table : observed.captured()) {
            List<CdcInstance> instances = observed.instancesOf(table);
            if (instances.size() > 1) {
                List<KnownSubscriber> waiting = audience.before(instances.get(1).start(), table, instances);
                old.add(table.name() + (waiting.isEmpty() ? "" : " (waiting for " + Audience.names(waiting) + ")"));
            }
        }
        return old.isEmpty()
                ? clean(observed, Check.OLD_INSTANCES, "Each table has one capture instance.")
                : Check.OLD_INSTANCES.warning(
                        "Each change is stored twice for " + Names.list(old) + ".",
                        "Run 'tailrace retire TABLE' once its subscribers have reached the newer instance.");
    }

    /** The capture job passes such text through variables, which have the database's code page. */
    Finding collations() {
        String own = observed.server().collation();
        List<String> other =
                columns(observed, column -> !column.collation().orElse(own).equals(own));
        return other.isEmpty()
                ? clean(
                        observed,
                        Check.COLLATIONS,
                        "No captured char, varchar or text column has a collation of its own.")
                : Check.COLLATIONS.warning(
                        "SQL Server can record text outside ASCII wrongly in these columns, whose collation is not the database's (%s): %s."
                                .formatted(own, Names.list(other)),
                        "Unless they hold only ASCII, make them nvarchar or give them the database's collation. Then reload any copy of them.");
    }

    Uni<Finding> largeValues() {
        List<String> large = columns(observed, UserTable.Field::large);
        if (large.isEmpty()) {
            return Steps.just(clean(observed, Check.LARGE_VALUES, "No captured column holds large values."));
        }
        return login.ifAllowed(LIMIT)
                .map(rows -> rows.flatMap(found -> found.stream().findFirst())
                        .map(row -> largeValues(row.integer(0), large))
                        .orElse(Check.LARGE_VALUES.closed("sys.configurations", "VIEW SERVER STATE")));
    }

    private Finding largeValues(int limit, List<String> columns) {
        if (limit == -1 || limit == Integer.MAX_VALUE) {
            return Check.LARGE_VALUES.ok("max text repl size sets no limit.");
        }
        String summary = "The application's writes of over %d bytes to %s fail with error 7139."
                .formatted(limit, Names.list(columns));
        return switch (observed.server().platform()) {
            case AMAZON_RDS ->
                Check.LARGE_VALUES.warning(summary, "Raise 'max text repl size (b)' in the DB parameter group.");
            case CLOUD_SQL -> Check.LARGE_VALUES.warning(summary, "Raise the database flag 'max text repl size (b)'.");
            default ->
                Check.LARGE_VALUES.warning(
                        summary,
                        "Lift the limit, or leave the columns out of capture.",
                        "EXEC sys.sp_configure N'max text repl size', -1; RECONFIGURE;");
        };
    }
}
