package dev.tailrace.service.admin;

import dev.tailrace.service.catalog.TableSettings;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.v1.KnownSubscriber;
import java.util.List;

/** Plans what drops capture instances. */
record Removals(Draft draft, Observed observed, Audience audience, List<TableSettings> settings) {
    void database() {
        Server server = observed.server();
        if (server.enabled()) {
            draft.add(
                    "Disable CDC in database " + server.database() + ".",
                    server.platform().disable(server.database()),
                    "Every captured change of every table is deleted.",
                    audience.all(),
                    false);
        }
    }

    void table(UserTable table) {
        List<CdcInstance> instances = observed.instancesOf(table);
        if (!instances.isEmpty()) {
            draft.add(
                    "Stop capturing " + table.name() + ".",
                    disable(table, InstanceNames.BOTH),
                    "Every captured change of " + table.name() + " is deleted, and its subscribers need a snapshot.",
                    audience.before(Lsn.MAX, table, instances),
                    false);
        }
    }

    /** Nothing is lost once cleanup has raised the older instance to where the newer starts. */
    void older(UserTable table) {
        List<CdcInstance> instances = observed.instancesOf(table);
        if (instances.size() < 2) {
            return;
        }
        CdcInstance older = instances.get(0);
        CdcInstance newer = instances.get(1);
        if (older.name().equalsIgnoreCase(InstanceNames.BOTH)) {
            throw Names.invalid(
                    "SQL Server cannot drop an instance named 'all' without the other one of " + table.name() + ".");
        }
        boolean early = newer.start().isAfter(observed.head());
        boolean pinned = settings.stream()
                .anyMatch(each -> each.table().matches(table.name())
                        && each.instance()
                                .filter(older.name()::equalsIgnoreCase)
                                .isPresent());
        boolean loses = early || pinned || newer.start().isAfter(older.start());
        List<KnownSubscriber> hurts = audience.before(pinned ? Lsn.MAX : newer.start(), table, instances);
        String loss = "The changes of %s from before %s began are deleted.%s%s"
                .formatted(
                        table.name(),
                        newer.name(),
                        early ? " Capture has not got that far yet." : "",
                        pinned ? " The source's settings pin the table to " + older.name() + "." : "");
        draft.add(
                "Retire %s, the older capture instance of %s.".formatted(older.name(), table.name()),
                disable(table, older.name()),
                loses ? loss : "",
                hurts,
                loses && (early || pinned || !hurts.isEmpty() || audience.gap().isPresent()));
    }

    private static String disable(UserTable table, String instance) {
        return "EXEC sys.sp_cdc_disable_table " + Draft.instanceArguments(table.name(), instance) + ";";
    }
}
