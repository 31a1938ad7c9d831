package dev.tailrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.client.script.Script;
import dev.tailrace.client.script.ScriptedServer;
import dev.tailrace.v1.Table;
import dev.tailrace.v1.TimeRelation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LookUpTest extends CommandTest {
    private static final String COMMIT = "0x00000000000000000007 2027-01-02T15:04:05.120Z";

    @Test
    void sourcesAreListedWithTheirProblems() {
        server.sources.add(dev.tailrace.v1.Source.newBuilder()
                .setName("crm")
                .setDatabase("Crm")
                .setStatus(dev.tailrace.v1.SourceStatus.newBuilder()
                        .setHead(ScriptedServer.COMMIT)
                        .setProblem("It is down."))
                .build());

        assertThat(run("sources").out())
                .containsSubsequence("SOURCE", "shop    Shop      unknown  -", "crm", COMMIT + "  It is down.");
    }

    @Test
    void tablesAreListedWithColumnsRangesAndProblems() {
        var schema = Script.table(
                Script.column("Id", "int"),
                Script.column("Name", "nvarchar")
                        .setLength(-1)
                        .setNullable(true)
                        .setProblem("It is masked."));
        server.tables.add(Table.newBuilder()
                .setSchema(schema)
                .setEarliest(ScriptedServer.COMMIT)
                .setLatest(ScriptedServer.COMMIT)
                .setProblem("No grant.")
                .build());

        assertThat(run("tables").out()).isEqualTo("""
                dbo.Boat (capture instance dbo_Boat)
                  retained: %s to %s
                  problem: No grant.
                    Id    int            key, not null
                    Name  nvarchar(max)  It is masked.
                """, COMMIT, COMMIT);
        assertFails(run("tables", "--source", "other"), 1, "SOURCE_NOT_FOUND: No such source.");
    }

    @ParameterizedTest
    @CsvSource({
        "before,LARGEST_LESS_THAN",
        "at-or-before,LARGEST_LESS_THAN_OR_EQUAL",
        "Smallest greater than,SMALLEST_GREATER_THAN",
        "at-or-after,SMALLEST_GREATER_THAN_OR_EQUAL"
    })
    void aTimeMapsToAnLsn(String typed, String relation) {
        Result result = run("lsn", "2h", "ago", "--relation", typed);

        assertThat(result.out()).isEqualTo(COMMIT + "\n");
        assertThat(result.err()).contains("2027-01-02T14:00:00Z");
        assertThat(server.timeRequests.get(0).getRelation())
                .isEqualTo(TimeRelation.valueOf("TIME_RELATION_" + relation));
    }

    @Test
    void anLsnMapsToATimeAndNoAnswerIsAnError() {
        assertThat(run("lsn", "00000000:00000000:0007").out()).isEqualTo(COMMIT + "\n");
        assertFails(run("lsn", Script.lsn(8)), 1, "COMMIT_NOT_FOUND");
        assertFails(run("lsn", "now"), 1, "not yet got past 2027-01-02T16:00:00Z");
    }
}
