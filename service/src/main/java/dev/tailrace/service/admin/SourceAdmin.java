package dev.tailrace.service.admin;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_ADMIN_NOT_CONFIGURED;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_SOURCE_MISCONFIGURED;

import dev.tailrace.service.catalog.TableSettings;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.loop.Lane;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.source.Source;
import dev.tailrace.service.sql.SqlFailure;
import dev.tailrace.v1.ApplyChangeRequest;
import dev.tailrace.v1.DescribeCaptureResponse;
import dev.tailrace.v1.JobSettings;
import dev.tailrace.v1.Plan;
import dev.tailrace.v1.SetupChange;
import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** Plans, changes and shows one source's capture. Confined to the source's loop. */
public final class SourceAdmin {
    private final Source source;
    private final Login reader;
    private final Optional<Login> admin;
    private final List<TableSettings> settings;
    private final Supplier<Uni<Audience>> audience;
    private final Lane changes = new Lane();

    /** The audience may complete on any thread. */
    public SourceAdmin(
            Source source,
            Login reader,
            Optional<Login> admin,
            List<TableSettings> settings,
            Supplier<Uni<Audience>> audience) {
        this.source = source;
        this.reader = reader;
        this.admin = admin;
        this.settings = settings;
        this.audience = audience;
    }

    public Source source() {
        return source;
    }

    public Login reader() {
        return reader;
    }

    public Optional<Login> admin() {
        return admin;
    }

    /** No privileged connection is left open between commands. */
    public void hangUp() {
        reader.database().closeIdle();
        admin.ifPresent(login -> login.database().closeIdle());
    }

    public Uni<Audience> audience() {
        return audience.get().emitOn(source.loop()::execute);
    }

    public Uni<Plan> plan(SetupChange change) {
        JobSettings jobs = change.getSetup().getJobs();
        JobChanges.check(jobs);
        return observe((observed, known) -> (jobs.hasRetention()
                                && !observed.instances().isEmpty()
                        ? Jobs.cutoff(admin.orElse(reader), Jobs.minutes(jobs.getRetention()))
                        : Steps.just(Lsn.ZERO))
                .map(cutoff -> new Planner(observed, known, settings).plan(change, cutoff)));
    }

    /** Once begun it runs to its end, whether or not the caller waits. */
    public Uni<Plan> apply(ApplyChangeRequest request) {
        Login login = admin.orElseThrow(() -> new TailraceException(
                ERROR_REASON_ADMIN_NOT_CONFIGURED,
                "Source '%s' has no admin login. Set %2$sadmin-username and %2$sadmin-password (or admin-password-file), or give a DBA the plan (--plan)."
                        .formatted(source.name(), reader.setting())));
        return changes.run(() -> plan(request.getChange())
                .chain(plan -> new Runner(source.loop(), login, source.name()).run(plan, request))
                // The tailer may be backing off from a database that had no CDC.
                .call(() -> source.tailer().freshHead().onFailure().recoverWithNull()));
    }

    public Uni<DescribeCaptureResponse> describe() {
        return observe((observed, known) -> Steps.just(Overview.of(observed, known)));
    }

    private <T> Uni<T> observe(BiFunction<Observed, Audience, Uni<T>> work) {
        Login login = admin.orElse(reader);
        return Observed.read(login)
                .invoke(observed -> {
                    if (observed.blind()) {
                        throw new TailraceException(
                                ERROR_REASON_SOURCE_MISCONFIGURED,
                                "The login of " + login.setting()
                                        + "username may not see what is captured. Grant it SELECT ON SCHEMA::cdc.");
                    }
                })
                .chain(observed -> audience().chain(known -> work.apply(observed, known)))
                .onFailure(SqlFailure.class)
                .transform(login::explain);
    }
}
