package dev.tailrace.service.admin;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_TABLE_NOT_FOUND;

import dev.tailrace.service.catalog.NamePattern;
import dev.tailrace.service.catalog.TableName;
import dev.tailrace.service.catalog.TableSettings;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.v1.CaptureSetup;
import dev.tailrace.v1.JobSettings;
import dev.tailrace.v1.Plan;
import dev.tailrace.v1.SetupChange;
import dev.tailrace.v1.TableSetup;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Turns a change and what was observed into steps. It sends nothing. */
final class Planner {
    private final Observed observed;
    private final Audience audience;
    private final Draft draft;
    private final Removals removals;
    private final InstanceNames names;

    Planner(Observed observed, Audience audience, List<TableSettings> settings) {
        this.observed = observed;
        this.audience = audience;
        draft = new Draft(observed.server().database(), audience);
        removals = new Removals(draft, observed, audience, settings);
        names = new InstanceNames(observed.instances());
    }

    /** The cutoff is that of the retention which the change sets, if it sets one. */
    Plan plan(SetupChange change, Lsn cutoff) {
        switch (change.getKindCase()) {
            case SETUP -> setUp(change.getSetup(), cutoff);
            case ROLL -> roll(change.getRoll());
            case RETIRE -> named(change.getRetire().getTablesList()).forEach(removals::older);
            case DISABLE_TABLES ->
                named(change.getDisableTables().getTablesList()).forEach(removals::table);
            case DISABLE_DATABASE -> removals.database();
            case KIND_NOT_SET -> throw Names.invalid("A change is required.");
        }
        return draft.build();
    }

    private List<UserTable> named(List<String> typed) {
        if (typed.isEmpty()) {
            throw Names.invalid("Name at least one table.");
        }
        return typed.stream()
                .flatMap(name -> Names.requireTables(NamePattern.parse(name), observed).stream())
                .distinct()
                .toList();
    }

    private void setUp(CaptureSetup setup, Lsn cutoff) {
        if (setup.getPrune() && setup.getTablesCount() == 0) {
            throw Names.invalid("Pruning would disable every table, as none is listed.");
        }
        Server server = observed.server();
        if (!server.enabled()) {
            draft.add(
                    "Enable CDC in database " + server.database() + ".",
                    server.platform().enable(server.database()));
        }
        Map<UserTable, TableSetup> tables = resolve(setup.getTablesList());
        tables.forEach((table, each) -> capture(Wanted.of(each, table, observed, false), setup.getRoll()));
        if (!setup.getJobs().equals(JobSettings.getDefaultInstance())) {
            if (tables.isEmpty() && observed.instances().isEmpty()) {
                throw Names.invalid("The jobs are made with the first captured table. Enable a table first.");
            }
            new JobChanges(draft, observed, setup.getJobs()).plan(audience.shortOf(observed, table -> cutoff));
        }
        if (setup.getPrune()) {
            observed.captured().stream()
                    .filter(table -> !tables.containsKey(table))
                    .forEach(removals::table);
            observed.hidden()
                    .forEach(each -> draft.note(
                            "Instance " + each.name() + " is not pruned, as the source's login cannot see its table."));
        }
    }

    /** A table's own entry counts before any pattern, and an earlier pattern before a later one. */
    private Map<UserTable, TableSetup> resolve(List<TableSetup> setups) {
        Map<UserTable, TableSetup> tables = new LinkedHashMap<>();
        Set<TableName> seen = new HashSet<>();
        for (TableSetup setup : setups) {
            NamePattern name = NamePattern.parse(setup.getTable());
            if (name.isPattern()) {
                matching(name, setup).forEach(table -> tables.putIfAbsent(table, setup));
            } else {
                UserTable table = Names.tables(name, observed.tables()).stream()
                        .findFirst()
                        .orElseGet(() -> unseen(name, setup, Integer.MIN_VALUE + seen.size()));
                if (!seen.add(table.name())) {
                    throw Names.invalid(table.name() + " is listed twice.");
                }
                tables.put(table, setup);
            }
        }
        return tables;
    }

    private List<UserTable> matching(NamePattern name, TableSetup setup) {
        if (name.isPattern()
                && (setup.getColumnsCount() + setup.getExcludeCount() > 0 || setup.hasInstance() || setup.hasIndex())) {
            throw Names.invalid("The pattern " + name + " takes no columns, instance or index. Name the table.");
        }
        if (name.isPattern() && !observed.server().seesAll()) {
            draft.note(name + " covers only the tables that the source's login can see.");
        }
        return Names.requireTables(name, observed);
    }

    /** Before the reader has any grant, a DBA still gets a script, unless the table may be captured already. */
    private UserTable unseen(NamePattern name, TableSetup setup, int id) {
        if (observed.server().seesAll() || !observed.hidden().isEmpty()) {
            return Names.requireTables(name, observed).get(0);
        }
        draft.note("The source's login cannot see " + name + ", so the names are as typed and not checked.");
        TableName table = name.asTyped();
        return Wanted.unseen(
                new TableName(Names.fresh(TableName.quote(table.schema())), Names.fresh(TableName.quote(table.name()))),
                setup,
                id);
    }

    private void roll(TableSetup setup) {
        NamePattern name = NamePattern.parse(setup.getTable());
        List<UserTable> captured = matching(name, setup).stream()
                .filter(table -> observed.newest(table).isPresent())
                .toList();
        if (captured.isEmpty()) {
            throw TailraceException.ofTable(
                    ERROR_REASON_TABLE_NOT_FOUND, name, name + " is not captured. Enable it instead.");
        }
        captured.forEach(table -> capture(Wanted.of(setup, table, observed, true), true));
    }

    private void capture(Wanted wanted, boolean mayRoll) {
        UserTable table = wanted.table();
        Optional<CdcInstance> newest = observed.newest(table);
        List<String> changes = newest.map(wanted::changesFrom).orElse(List.of());
        if (newest.isEmpty()) {
            String name = names.take(table, wanted.instance(), newest);
            draft.add("Capture %s as %s.".formatted(table.name(), name), wanted.sql(name));
            draft.note("Afterwards, 'tailrace doctor --grants' prints what the reader needs for the new tables.");
        } else if (!changes.isEmpty()) {
            if (!mayRoll) {
                throw Names.invalid("%s is captured already, and this would have it %s. Roll it instead."
                        .formatted(table.name(), Names.list(changes)));
            }
            // A table has room for two instances.
            removals.older(table);
            String name = names.take(table, wanted.instance(), newest);
            draft.add("Roll %s to %s: %s.".formatted(table.name(), name, Names.list(changes)), wanted.sql(name));
            draft.note(
                    "Retire the older instance of " + table.name() + " once its subscribers have reached the new one.");
        }
    }
}
