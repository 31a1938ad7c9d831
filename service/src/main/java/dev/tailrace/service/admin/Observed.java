package dev.tailrace.service.admin;

import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.v1.JobSettings;
import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * How capture is set up in a database, as far as one login can see.
 *
 * @param blind whether CDC is on and the login may not read its tables, so that no instance is known
 * @param head the newest LSN that capture has reached
 * @param jobs absent if the login may not read them
 * @param filegroups the default one first
 */
public record Observed(
        Server server,
        List<UserTable> tables,
        boolean blind,
        List<CdcInstance> instances,
        Lsn head,
        Optional<JobSettings> jobs,
        List<String> filegroups) {

    public static Uni<Observed> read(Login login) {
        return Server.read(login)
                .chain(server -> login.rows("SELECT name FROM sys.filegroups ORDER BY is_default DESC")
                        .map(rows -> rows.stream().map(row -> row.text(0)).toList())
                        .chain(filegroups -> UserTable.read(login)
                                .chain(tables -> server.enabled()
                                        ? readCapture(login, server, tables, filegroups)
                                        : Steps.just(new Observed(
                                                server,
                                                tables,
                                                false,
                                                List.of(),
                                                Lsn.ZERO,
                                                Optional.empty(),
                                                filegroups)))));
    }

    private static Uni<Observed> readCapture(
            Login login, Server server, List<UserTable> tables, List<String> filegroups) {
        return CdcInstance.read(login)
                .chain(instances -> login.row("SELECT sys.fn_cdc_get_max_lsn()")
                        .chain(head -> Jobs.read(login, server)
                                .map(jobs -> new Observed(
                                        server,
                                        tables,
                                        instances.isEmpty(),
                                        instances.orElse(List.of()),
                                        head.optional(0, byte[].class)
                                                .map(Lsn::of)
                                                .orElse(Lsn.ZERO),
                                        jobs,
                                        filegroups))));
    }

    /** None, one or two, the older first. */
    public List<CdcInstance> instancesOf(UserTable table) {
        return instances.stream().filter(each -> each.tableId() == table.id()).toList();
    }

    public Optional<CdcInstance> newest(UserTable table) {
        return instancesOf(table).stream().reduce((older, newer) -> newer);
    }

    public List<UserTable> captured() {
        Set<Integer> ids = instances.stream().map(CdcInstance::tableId).collect(Collectors.toSet());
        return tables.stream().filter(table -> ids.contains(table.id())).toList();
    }

    /** The instances whose tables the login cannot see. */
    public List<CdcInstance> hidden() {
        Set<Integer> ids = tables.stream().map(UserTable::id).collect(Collectors.toSet());
        return instances.stream().filter(each -> !ids.contains(each.tableId())).toList();
    }
}
