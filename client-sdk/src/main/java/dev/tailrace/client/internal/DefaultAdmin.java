package dev.tailrace.client.internal;

import dev.tailrace.client.admin.Admin;
import dev.tailrace.client.admin.CaptureState;
import dev.tailrace.client.admin.Finding;
import dev.tailrace.client.admin.JobSettings;
import dev.tailrace.client.admin.KnownSubscriber;
import dev.tailrace.client.admin.Plan;
import dev.tailrace.client.admin.SetupChange;
import dev.tailrace.client.internal.decode.Messages;
import dev.tailrace.client.internal.rpc.Replicas;
import dev.tailrace.v1.AdminServiceGrpc;
import dev.tailrace.v1.ApplyChangeRequest;
import dev.tailrace.v1.DescribeCaptureRequest;
import dev.tailrace.v1.DiagnoseRequest;
import dev.tailrace.v1.PlanChangeRequest;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The calls of the admin service. */
record DefaultAdmin(Replicas replicas, String source) implements Admin {
    /** Enabling takes SQL Server a second or so for each table, and the doctor may wait out a login. */
    private static final Duration PATIENCE = Duration.ofMinutes(30);

    @Override
    public Plan plan(SetupChange change) {
        var request = PlanChangeRequest.newBuilder()
                .setSource(source)
                .setChange(AdminRequests.of(change))
                .build();
        return toPlan(ask(service -> service.planChange(request)).getPlan());
    }

    @Override
    public Plan apply(SetupChange change) {
        return run(change, "", false);
    }

    @Override
    public Plan apply(SetupChange change, Plan confirmed, boolean force) {
        return run(change, confirmed.confirmation(), force);
    }

    private Plan run(SetupChange change, String confirmation, boolean force) {
        var request = ApplyChangeRequest.newBuilder()
                .setSource(source)
                .setChange(AdminRequests.of(change))
                .setConfirmation(confirmation)
                .setForce(force)
                .build();
        return toPlan(ask(service -> service.applyChange(request)).getPlan());
    }

    @Override
    public CaptureState describe() {
        var state = ask(service -> service.describeCapture(
                DescribeCaptureRequest.newBuilder().setSource(source).build()));
        return new CaptureState(
                state.getDatabase(),
                state.getServer(),
                state.getEnabled(),
                state.hasJobs() ? Optional.of(jobs(state.getJobs())) : Optional.empty(),
                state.getInstancesList().stream()
                        .map(each -> new CaptureState.Instance(
                                each.getTable(),
                                each.getName(),
                                Messages.lsn(each.getStartLsn()),
                                List.copyOf(each.getColumnsList()),
                                each.getRole(),
                                each.getSuperseded(),
                                subscribers(each.getNeededByList())))
                        .toList(),
                subscribers(state.getSubscribersList()));
    }

    @Override
    public List<Finding> diagnose() {
        return ask(service -> service.diagnose(
                        DiagnoseRequest.newBuilder().setSource(source).build()))
                .getFindingsList()
                .stream()
                .map(each -> new Finding(
                        each.getCheck(),
                        switch (each.getVerdict()) {
                            case VERDICT_OK -> Finding.Verdict.OK;
                            case VERDICT_WARNING -> Finding.Verdict.WARNING;
                            case VERDICT_PROBLEM -> Finding.Verdict.PROBLEM;
                            default -> Finding.Verdict.NOT_CHECKED;
                        },
                        each.getSummary(),
                        each.getFix(),
                        each.getScript()))
                .toList();
    }

    private <T> T ask(Function<AdminServiceGrpc.AdminServiceBlockingStub, T> question) {
        return replicas.ask(
                AdminServiceGrpc::newBlockingStub, stub -> question.apply(stub.withDeadlineAfter(PATIENCE)));
    }

    private static Plan toPlan(dev.tailrace.v1.Plan plan) {
        return new Plan(
                plan.getStepsList().stream()
                        .map(step -> new Plan.Step(
                                step.getDescription(),
                                step.getSql(),
                                step.getLoss(),
                                subscribers(step.getHurtsList()),
                                step.getPremature()))
                        .toList(),
                List.copyOf(plan.getNotesList()),
                plan.getScript(),
                plan.getConfirmation());
    }

    private static JobSettings jobs(dev.tailrace.v1.JobSettings jobs) {
        return new JobSettings(
                jobs.hasMaxTransactions() ? jobs.getMaxTransactions() : null,
                jobs.hasMaxScans() ? jobs.getMaxScans() : null,
                jobs.hasPollingInterval()
                        ? Duration.ofSeconds(jobs.getPollingInterval().getSeconds())
                        : null,
                jobs.hasRetention() ? Duration.ofSeconds(jobs.getRetention().getSeconds()) : null,
                jobs.hasThreshold() ? jobs.getThreshold() : null);
    }

    private static List<KnownSubscriber> subscribers(List<dev.tailrace.v1.KnownSubscriber> known) {
        return known.stream()
                .map(each -> new KnownSubscriber(each.getName(), Messages.lsn(each.getLsn())))
                .toList();
    }
}
