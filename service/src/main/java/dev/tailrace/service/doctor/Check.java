package dev.tailrace.service.doctor;

import dev.tailrace.service.admin.Tsql;
import dev.tailrace.service.sql.SqlFailure;
import dev.tailrace.v1.Finding;
import dev.tailrace.v1.Verdict;
import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.Locale;

/** The things that the doctor checks, in the order of its report. docs/doctor.md describes each. */
enum Check {
    CONNECTION,
    ADMIN_LOGIN,
    EDITION,
    CDC,
    OWNER,
    AGENT,
    CAPTURE_JOB,
    CAPTURE_ERRORS,
    LATENCY,
    LOG,
    GRANTS,
    MASKED_COLUMNS,
    UNCAPTURED_COLUMNS,
    OLD_INSTANCES,
    LARGE_VALUES,
    COLLATIONS,
    RETENTION;

    Finding ok(String summary) {
        return finding(Verdict.VERDICT_OK, summary, "", List.of());
    }

    Finding unchecked(String why, String fix) {
        return finding(Verdict.VERDICT_NOT_CHECKED, why, fix, List.of());
    }

    /** For what the login may not look at. */
    Finding closed(String what, String grant) {
        return unchecked("The login may not read " + what + ".", "It needs " + grant + ".");
    }

    Finding warning(String summary, String fix, String... batches) {
        return finding(Verdict.VERDICT_WARNING, summary, fix, List.of(batches));
    }

    Finding problem(String summary, String fix, String... batches) {
        return finding(Verdict.VERDICT_PROBLEM, summary, fix, List.of(batches));
    }

    /** A statement that fails leaves this check unmade, and the others go on. */
    Uni<Finding> attempt(Uni<Finding> check) {
        return check.onFailure(SqlFailure.class)
                .recoverWithItem(failure -> unchecked(failure.getMessage() + ".", "Run the doctor again."));
    }

    private Finding finding(Verdict verdict, String summary, String fix, List<String> batches) {
        return Finding.newBuilder()
                .setCheck(name().toLowerCase(Locale.ROOT).replace('_', '-'))
                .setVerdict(verdict)
                .setSummary(summary)
                .setFix(fix)
                .setScript(Tsql.script(batches))
                .build();
    }
}
