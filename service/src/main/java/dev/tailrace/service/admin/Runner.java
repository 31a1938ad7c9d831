package dev.tailrace.service.admin;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_CONFIRMATION_REQUIRED;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_INSTANCE_IN_USE;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_STEP_FAILED;

import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.loop.Loop;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.sql.SqlFailure;
import dev.tailrace.v1.ApplyChangeRequest;
import dev.tailrace.v1.Plan;
import dev.tailrace.v1.PlanStep;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jboss.logging.Logger;

/** Runs a plan, once its losses are agreed to. */
record Runner(Loop loop, Login login, String source) {
    private static final Logger LOG = Logger.getLogger(Runner.class);
    private static final Duration PAUSE = Duration.ofSeconds(1);
    private static final int AGENT_REFUSED = 22022;
    private static final int ATTEMPTS = 3;
    private static final int START_ATTEMPTS = 10;

    /** The CDC procedures tell of a deadlock or a lock time-out only in the text of another error. */
    private static final Pattern BLOCKED = Pattern.compile("(?i)(error|was) (1205|1222)\\b");

    Uni<Plan> run(Plan plan, ApplyChangeRequest request) {
        List<PlanStep> steps = plan.getStepsList();
        if (!request.getForce() && steps.stream().anyMatch(PlanStep::getPremature)) {
            throw new TailraceException(
                    ERROR_REASON_INSTANCE_IN_USE,
                    "Nothing was changed, as the older instance may still be needed. Wait, or use force. "
                            + warnings(plan, PlanStep::getPremature));
        }
        if (!plan.getConfirmation().isEmpty() && !plan.getConfirmation().equals(request.getConfirmation())) {
            throw new TailraceException(
                    ERROR_REASON_CONFIRMATION_REQUIRED,
                    (request.getConfirmation().isEmpty()
                                    ? "Nothing was changed. Plan this, and confirm the plan. "
                                    : "Nothing was changed, as the plan is no longer the one confirmed. Plan again. ")
                            + warnings(plan, step -> !step.getLoss().isEmpty()));
        }
        return Steps.each(
                        IntStream.range(0, steps.size()).boxed().toList(),
                        index -> attempt(steps.get(index).getSql(), 1)
                                .invoke(() -> LOG.infof(
                                        "Ran on source '%s': %s",
                                        source, steps.get(index).getSql()))
                                .onFailure(SqlFailure.class)
                                .transform(failure -> failed(steps, index, failure)))
                .replaceWith(plan);
    }

    private static String warnings(Plan plan, Predicate<PlanStep> which) {
        return plan.getStepsList().stream().filter(which).map(Draft::warning).collect(Collectors.joining(" "));
    }

    /** Agent starts and stops jobs in its own time. One that it will not stop is not running, which is as good. */
    private Uni<Long> attempt(String sql, int attempt) {
        return login.run(sql).onFailure(SqlFailure.class).recoverWithUni(failure -> {
            boolean agent = failure.number() == AGENT_REFUSED;
            if ((agent || BLOCKED.matcher(String.valueOf(failure.getMessage())).find())
                    && attempt < (sql.equals(JobChanges.START) ? START_ATTEMPTS : ATTEMPTS)) {
                return loop.sleep(PAUSE).chain(() -> attempt(sql, attempt + 1));
            }
            return agent && sql.equals(JobChanges.STOP)
                    ? Steps.just(0L)
                    : Uni.createFrom().failure(failure);
        });
    }

    private static TailraceException failed(List<PlanStep> steps, int index, SqlFailure failure) {
        PlanStep step = steps.get(index);
        String remedy = step.getSql().equals(JobChanges.START)
                ? "The capture job may be stopped. Run " + JobChanges.START
                : "The steps before it have run. Put that right, and repeat the command for the rest.";
        return new TailraceException(
                ERROR_REASON_STEP_FAILED,
                "Step %d of %d failed: %s %s. %s"
                        .formatted(index + 1, steps.size(), step.getDescription(), failure.getMessage(), remedy),
                null,
                failure);
    }
}
