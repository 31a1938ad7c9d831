package dev.tailrace.service.admin;

import dev.tailrace.service.admin.UserTable.Field;
import dev.tailrace.service.catalog.TableName;
import dev.tailrace.v1.TableSetup;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The capture instance that a table should have. A name that is not set is empty.
 *
 * @param columns all of them if empty, which is how a table that the login cannot see has them
 */
record Wanted(
        UserTable table,
        List<Field> columns,
        String instance,
        String role,
        String filegroup,
        Optional<UserTable.Key> key,
        boolean netChanges,
        boolean maySwitch) {

    /** What the setup leaves open is taken from the table's newest instance. */
    static Wanted of(TableSetup setup, UserTable table, Observed observed, boolean rolling) {
        Optional<CdcInstance> now = observed.newest(table);
        Optional<CdcInstance> rolled = now.filter(instance -> rolling);
        Wanted wanted = new Wanted(
                table,
                columns(setup, table, rolled),
                Names.fresh(setup.getInstance()),
                setup.hasRole()
                        ? Names.fresh(setup.getRole())
                        : now.map(CdcInstance::role).orElse(""),
                filegroup(setup, observed.filegroups(), now),
                key(setup, table, now),
                setup.hasNetChanges()
                        ? setup.getNetChanges()
                        : now.filter(CdcInstance::netChanges).isPresent(),
                setup.hasAllowPartitionSwitch()
                        ? setup.getAllowPartitionSwitch()
                        : table.partitioned()
                                && rolled.filter(CdcInstance::maySwitch).isPresent());
        if (wanted.netChanges
                && !table.columns().isEmpty()
                && wanted.key
                        .filter(key -> wanted.columnIds().containsAll(key.columns()))
                        .isEmpty()) {
            throw Names.invalid("Net changes of " + table.name()
                    + " need a primary key or a unique index, with all of its columns captured.");
        }
        return wanted;
    }

    /** Stands in for a table that the login cannot see, with the columns and the index that the setup names. */
    static UserTable unseen(TableName name, TableSetup setup, int id) {
        if (setup.getExcludeCount() > 0) {
            throw Names.invalid("The source's login cannot see the columns of " + name
                    + ". List those to capture, or grant it SELECT on the table.");
        }
        List<Field> columns = new ArrayList<>();
        if (!isAll(setup)) {
            setup.getColumnsList()
                    .forEach(each ->
                            columns.add(new Field(columns.size(), Names.fresh(each), false, false, Optional.empty())));
        }
        return new UserTable(
                id,
                name,
                false,
                columns,
                List.of(new UserTable.Key(Names.fresh(setup.getIndex()), !setup.hasIndex(), List.of())));
    }

    private static boolean isAll(TableSetup setup) {
        return setup.getColumnsList().equals(List.of("*"));
    }

    private static List<Field> columns(TableSetup setup, UserTable table, Optional<CdcInstance> rolled) {
        Function<String, Field> find = typed -> Names.find(typed, table.columns(), Field::name, "column", table.name());
        Set<Field> chosen = new HashSet<>();
        if (isAll(setup) || (setup.getColumnsCount() == 0 && rolled.isEmpty())) {
            chosen.addAll(table.columns());
        } else if (setup.getColumnsCount() > 0) {
            setup.getColumnsList().stream().map(find).forEach(chosen::add);
        } else {
            chosen.addAll(table.capturedBy(rolled.get()));
            chosen.addAll(table.after(rolled.get()));
        }
        setup.getExcludeList().stream().map(find).forEach(chosen::remove);
        if (chosen.isEmpty() && !table.columns().isEmpty()) {
            throw Names.invalid("No column of " + table.name() + " is left to capture.");
        }
        return table.columns().stream().filter(chosen::contains).toList();
    }

    /** An instance that names no filegroup is on the default one. */
    private static String filegroup(TableSetup setup, List<String> filegroups, Optional<CdcInstance> now) {
        if (!setup.hasFilegroup()) {
            return now.map(CdcInstance::filegroup).orElse("");
        }
        String named = Names.find(setup.getFilegroup(), filegroups, name -> name, "filegroup", "The database");
        return named.equals(filegroups.get(0))
                        && now.filter(instance -> instance.filegroup().isEmpty())
                                .isPresent()
                ? ""
                : named;
    }

    private static Optional<UserTable.Key> key(TableSetup setup, UserTable table, Optional<CdcInstance> now) {
        if (setup.hasIndex()) {
            return Optional.of(
                    Names.find(setup.getIndex(), table.keys(), UserTable.Key::name, "unique index", table.name()));
        }
        String used = now.map(CdcInstance::index).orElse("");
        return table.keys().stream()
                .filter(key -> key.name().equals(used))
                .findFirst()
                .or(() -> table.keys().stream().filter(UserTable.Key::primary).findFirst());
    }

    private Set<Integer> columnIds() {
        return columns.stream().map(Field::id).collect(Collectors.toSet());
    }

    /** How this differs from an instance, in words. SQL Server ignores the switch setting of an unpartitioned table. */
    List<String> changesFrom(CdcInstance now) {
        Set<Integer> ids = columnIds();
        List<String> changes = new ArrayList<>();
        columns.stream()
                .filter(column -> !now.columns().containsKey(column.id()))
                .forEach(column -> changes.add("with column " + column.name()));
        now.columns().forEach((id, name) -> {
            if (!ids.contains(id)) {
                changes.add("without column " + name);
            }
        });
        BiConsumer<Boolean, String> unless = (same, change) -> {
            if (!same) {
                changes.add(change);
            }
        };
        String index = key.map(UserTable.Key::name).orElse("");
        unless.accept(instance.isEmpty() || InstanceNames.isVersionOf(now.name(), instance), "renamed");
        unless.accept(role.equalsIgnoreCase(now.role()), role.isEmpty() ? "without a role" : "with role " + role);
        unless.accept(filegroup.equalsIgnoreCase(now.filegroup()), "on filegroup " + filegroup);
        unless.accept(index.equalsIgnoreCase(now.index()), index.isEmpty() ? "without a key" : "keyed by " + index);
        unless.accept(netChanges == now.netChanges(), (netChanges ? "with" : "without") + " net changes");
        unless.accept(
                !table.partitioned() || maySwitch == now.maySwitch(),
                (maySwitch ? "allowing" : "forbidding") + " partition switches");
        return changes;
    }

    String sql(String name) {
        StringJoiner call = new StringJoiner(", ", "EXEC sys.sp_cdc_enable_table ", ";")
                .add(Draft.instanceArguments(table.name(), name))
                .add("@role_name = " + (role.isEmpty() ? "NULL" : Tsql.literal(role)))
                .add("@supports_net_changes = " + (netChanges ? 1 : 0))
                .add("@allow_partition_switch = " + (maySwitch ? 1 : 0));
        key.filter(index -> !index.primary())
                .ifPresent(index -> call.add("@index_name = " + Tsql.literal(index.name())));
        if (!filegroup.isEmpty()) {
            call.add("@filegroup_name = " + Tsql.literal(filegroup));
        }
        if (!columns.isEmpty()) {
            call.add("@captured_column_list = "
                    + Tsql.literal(columns.stream()
                            .map(column -> TableName.quote(column.name()))
                            .collect(Collectors.joining(", "))));
        }
        return call.toString();
    }
}
