package dev.tailrace.system.access;

import static dev.tailrace.system.access.Guarded.key;
import static dev.tailrace.system.harness.Wait.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tailrace.system.harness.ConsoleApi;
import dev.tailrace.system.harness.ShowLogs;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith({ShowLogs.class, Guarded.Shared.class})
class ConsoleAccessTest {
    private static final String MAIN = "{'source':'main'}";
    private static final String ROW = "{'source':'main','table':'person','key':[{'value':'1'}]";
    private static final Map<String, String> REQUESTS = Map.of(
            "sources",
            "{}",
            "tables",
            MAIN,
            "activity",
            MAIN,
            "subscribers",
            MAIN,
            "tail",
            "{'source':'main','start':{'earliest':{}},'end':{'caughtUp':{}}}",
            "history",
            ROW + "}",
            "as-of",
            ROW + ",'time':'2001-01-01T00:00:00Z'}");

    private static ConsoleApi as(Guarded guarded, String caller) {
        return new ConsoleApi(guarded.service, caller.isEmpty() ? "" : key(caller));
    }

    @ParameterizedTest
    @CsvSource({
        "sources, reader clerk operator stranger",
        "tables, reader clerk operator",
        "activity, reader clerk operator",
        "subscribers, reader clerk operator",
        "tail, reader clerk",
        "history, reader clerk",
        "as-of, reader clerk"
    })
    void everyRouteRefusesWhoeverLacksItsGrant(String route, String granted, Guarded guarded) {
        for (String caller : List.of("", "unknown", "nobody", "monitor", "stranger", "operator", "clerk", "reader")) {
            int expected = caller.isEmpty() || caller.equals("unknown") ? 401 : granted.contains(caller) ? 200 : 403;

            assertThat(as(guarded, caller).post(route, REQUESTS.get(route)).statusCode())
                    .as("%s as '%s'", route, caller)
                    .isEqualTo(expected);
        }
    }

    @Test
    void noAnswerTellsOfWhatIsHidden(Guarded guarded) {
        String[] hidden = {"salary", "vault", "serial", "\"77700"};

        assertThat(everything(as(guarded, "reader"))).contains(hidden);
        assertThat(everything(as(guarded, "clerk")))
                .contains("country", "\"BE\"")
                .doesNotContain(hidden);
        assertThat(as(guarded, "clerk").answer("sources", "{}").findValuesAsText("name"))
                .containsExactly("main");
    }

    private static String everything(ConsoleApi api) {
        return REQUESTS.entrySet().stream()
                .map(each -> api.lines(each.getKey(), each.getValue()))
                .toList()
                .toString();
    }

    @Test
    void onlyAnAdministratorSeesTheStreamsAndPlotsOfOthers(Guarded guarded) throws GeneralSecurityException {
        // Both tokens are the caller "clerk" of the settings.
        ConsoleApi subscriber = withRole(guarded, "first");
        ConsoleApi colleague = withRole(guarded, "second");
        ConsoleApi operator = as(guarded, "operator");

        try (Stream<JsonNode> tail = subscriber.tail("{'source':'main','start':{'earliest':{}}}")) {
            assertThat(tail.anyMatch(line -> line.get("count").asInt() > 0)).isTrue();
            await("a sample of the stream").until(() -> hasTraffic(subscriber));

            assertThat(hasTraffic(operator)).isTrue();
            assertThat(callers(operator)).contains("clerk (first)");
            assertThat(callers(subscriber)).containsExactly("clerk (first)");
            assertThat(callers(colleague)).isEmpty();
            assertThat(colleague.answer("subscribers", MAIN).get("liveCount").asInt())
                    .isZero();
            assertThat(hasTraffic(colleague)).isFalse();
            assertThat(colleague.answer("activity", MAIN).findValues("lagSeconds"))
                    .isNotEmpty()
                    .allMatch(JsonNode::isNull);
        }
        await("the closed tail to leave").until(() -> callers(subscriber).isEmpty());
    }

    private static ConsoleApi withRole(Guarded guarded, String subject) throws GeneralSecurityException {
        String claims = guarded.issuer.claims(subject, Instant.now().plusSeconds(3_600));
        return new ConsoleApi(guarded.service, guarded.issuer.sign(claims.replace(subject + "-role", "desk-role")));
    }

    private static List<String> callers(ConsoleApi api) {
        return api.answer("subscribers", MAIN).findValuesAsText("caller");
    }

    private static boolean hasTraffic(ConsoleApi api) {
        return api.answer("activity", MAIN).findValues("changesPerSecond").stream()
                .anyMatch(rate -> rate.asDouble() > 0);
    }

    @Test
    void aTailEndsWithItsToken(Guarded guarded) throws GeneralSecurityException {
        // The first token takes long to verify, since the issuer's keys are fetched for it.
        withRole(guarded, "first").answer("sources", "{}");
        String token =
                guarded.issuer.sign(guarded.issuer.claims("app", Instant.now().plus(Issuer.BRIEF)));

        List<JsonNode> lines =
                new ConsoleApi(guarded.service, token).lines("tail", "{'source':'main','start':{'now':{}}}");

        assertThat(lines.getLast().at("/error/reason").asText()).isEqualTo("TOKEN_EXPIRED");
    }

    @Test
    void theAccessLogSaysWhoReadWhatButHasNoKey(Guarded guarded) {
        as(guarded, "reader").lines("history", "{'source':'main','table':'vault','key':[{'value':'777005'}]}");

        guarded.service.process().awaitOutput("\"caller\":\"reader\".*/console/api/history.*table=vault key=\\.\\.\\.");
        assertThat(guarded.service.process().log()).doesNotContain("777005");
    }
}
