package dev.tailrace.service.admin;

import com.google.common.hash.Hashing;
import dev.tailrace.service.catalog.TableName;
import dev.tailrace.v1.KnownSubscriber;
import dev.tailrace.v1.Plan;
import dev.tailrace.v1.PlanStep;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** A plan as it is being made. */
final class Draft {
    private final String database;
    private final Audience audience;
    private final List<PlanStep> steps = new ArrayList<>();
    private final Set<String> notes = new LinkedHashSet<>();

    Draft(String database, Audience audience) {
        this.database = database;
        this.audience = audience;
    }

    static String instanceArguments(TableName table, String instance) {
        return "@source_schema = %s, @source_name = %s, @capture_instance = %s"
                .formatted(Tsql.literal(table.schema()), Tsql.literal(table.name()), Tsql.literal(instance));
    }

    void add(String description, String sql) {
        add(description, sql, "", List.of(), false);
    }

    /** A step with no loss hurts nobody. */
    void add(String description, String sql, String loss, List<KnownSubscriber> hurts, boolean premature) {
        steps.add(PlanStep.newBuilder()
                .setDescription(description)
                .setSql(sql)
                .setLoss(loss)
                .addAllHurts(loss.isEmpty() ? List.of() : hurts)
                .setPremature(premature)
                .build());
        if (!loss.isEmpty()) {
            note(
                    "Streams on other replicas are not known here, nor are clients that keep their own position and are away.");
            audience.gap().ifPresent(this::note);
        }
    }

    void note(String note) {
        notes.add(note);
    }

    Plan build() {
        List<String> batches = new ArrayList<>();
        if (!steps.isEmpty()) {
            batches.add(Tsql.use(database));
        }
        steps.stream().map(Draft::batch).forEach(batches::add);
        String body = Tsql.script(batches);
        boolean destroys = steps.stream().anyMatch(step -> !step.getLoss().isEmpty());
        return Plan.newBuilder()
                .addAllSteps(steps)
                .addAllNotes(notes)
                .setScript(notes.stream().map(note -> Tsql.comment(note) + "\n").collect(Collectors.joining()) + body)
                .setConfirmation(
                        destroys
                                ? Hashing.sha256()
                                        .hashUnencodedChars(body)
                                        .toString()
                                        .substring(0, 24)
                                : "")
                .build();
    }

    /** It names subscribers without their positions, which move between a plan and its confirmation. */
    private static String batch(PlanStep step) {
        StringJoiner lines = new StringJoiner("\n").add(Tsql.comment(step.getDescription()));
        if (!step.getLoss().isEmpty()) {
            lines.add(Tsql.comment("WARNING: " + warning(step)));
        }
        return lines.add(step.getSql()).toString();
    }

    static String warning(PlanStep step) {
        return step.getLoss()
                + (step.getHurtsCount() == 0 ? "" : " That hurts: " + Audience.names(step.getHurtsList()) + ".");
    }
}
