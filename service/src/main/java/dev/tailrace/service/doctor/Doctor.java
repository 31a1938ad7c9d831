package dev.tailrace.service.doctor;

import dev.tailrace.service.admin.Login;
import dev.tailrace.service.admin.Observed;
import dev.tailrace.service.admin.Server;
import dev.tailrace.service.admin.SourceAdmin;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.sql.SqlFailure;
import dev.tailrace.v1.Finding;
import io.smallrye.mutiny.Uni;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Examines a source, with the admin login if that works, and otherwise as the reader. Checks that make no sense yet, as
 * those of capture while CDC is off, are left out. Confined to the source's loop.
 */
public final class Doctor {
    private final SourceAdmin source;
    private final List<Finding> findings = new ArrayList<>();

    private Doctor(SourceAdmin source) {
        this.source = source;
    }

    public static Uni<List<Finding>> examine(SourceAdmin source) {
        Doctor doctor = new Doctor(source);
        return doctor.examine().replaceWith(doctor.findings);
    }

    private Uni<?> examine() {
        return connect(Check.CONNECTION, source.reader(), server -> Check.CONNECTION.ok("The reader can log in."))
                .chain(reader -> source.admin()
                        .map(admin -> connect(Check.ADMIN_LOGIN, admin, Doctor::adminRights))
                        .orElse(Steps.just(Optional.empty()))
                        .chain(admin -> admin.or(() -> reader)
                                .map(login -> examine(login, reader.isPresent()))
                                .orElse(Steps.done())));
    }

    /** The login, if it works. */
    private Uni<Optional<Login>> connect(Check check, Login login, Function<Server, Finding> judge) {
        return Server.read(login)
                .invoke(server -> findings.add(judge.apply(server)))
                .replaceWith(Optional.of(login))
                .onFailure(SqlFailure.class)
                .recoverWithItem(failure -> {
                    findings.add(check.problem(failure.getMessage() + ".", login.remedy()));
                    return Optional.empty();
                });
    }

    private static Finding adminRights(Server server) {
        return server.owner()
                ? Check.ADMIN_LOGIN.ok("The admin login owns the database.")
                : Check.ADMIN_LOGIN.warning(
                        "The admin login may not change capture.", "Add its user to the role db_owner.");
    }

    private Uni<Void> examine(Login login, boolean readerWorks) {
        return Observed.read(login)
                .onFailure(SqlFailure.class)
                .transform(login::explain)
                .chain(observed -> {
                    Map<Check, Uni<Finding>> checks = new EnumMap<>(Check.class);
                    ServerChecks server = new ServerChecks(login, observed);
                    checks.put(Check.EDITION, server.edition());
                    checks.put(Check.CDC, Steps.just(server.cdc()));
                    checks.put(Check.OWNER, server.owner());
                    checks.put(Check.AGENT, server.agent());
                    boolean captures = observed.blind() || !observed.instances().isEmpty();
                    if (readerWorks && captures) {
                        GrantChecks grants = new GrantChecks(source.reader(), observed);
                        checks.put(Check.GRANTS, grants.grants());
                        checks.put(Check.MASKED_COLUMNS, grants.masks());
                    }
                    return (captures ? addCaptureChecks(checks, login, observed) : Steps.done())
                            .chain(() -> Steps.each(
                                    List.copyOf(checks.entrySet()),
                                    check -> check.getKey().attempt(check.getValue())));
                })
                .invoke(findings::addAll)
                .replaceWithVoid();
    }

    private Uni<Void> addCaptureChecks(Map<Check, Uni<Finding>> checks, Login login, Observed observed) {
        return login.ifAllowed(CaptureChecks.SCANS)
                .onFailure(SqlFailure.class)
                .transform(login::explain)
                .invoke(scans -> {
                    CaptureChecks capture = new CaptureChecks(
                            login, observed, source.source().tailer().status().getCapture(), scans);
                    checks.put(Check.CAPTURE_JOB, Steps.just(capture.job()));
                    checks.put(Check.CAPTURE_ERRORS, capture.errors());
                    checks.put(Check.LATENCY, Steps.just(capture.lag()));
                    checks.put(Check.LOG, capture.log());
                })
                .chain(source::audience)
                .invoke(audience -> {
                    TableChecks tables = new TableChecks(login, observed, audience);
                    checks.put(Check.UNCAPTURED_COLUMNS, Steps.just(tables.uncaptured()));
                    checks.put(Check.OLD_INSTANCES, Steps.just(tables.oldInstances()));
                    checks.put(Check.LARGE_VALUES, tables.largeValues());
                    checks.put(Check.COLLATIONS, Steps.just(tables.collations()));
                    checks.put(Check.RETENTION, new RetentionCheck(login, observed, audience).run());
                })
                .replaceWithVoid();
    }
}
