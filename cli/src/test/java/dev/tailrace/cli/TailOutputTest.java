package dev.tailrace.cli;

import static dev.tailrace.client.script.Script.batch;
import static dev.tailrace.client.script.Script.boats;
import static dev.tailrace.client.script.Script.column;
import static dev.tailrace.client.script.Script.decimal;
import static dev.tailrace.client.script.Script.insert;
import static dev.tailrace.client.script.Script.integer;
import static dev.tailrace.client.script.Script.table;
import static dev.tailrace.client.script.Script.text;
import static dev.tailrace.client.script.Script.transaction;
import static dev.tailrace.v1.Operation.OPERATION_DELETE;
import static dev.tailrace.v1.Operation.OPERATION_UPDATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.client.script.Script;
import dev.tailrace.v1.SnapshotPhase;
import dev.tailrace.v1.Value;
import io.grpc.Status;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TailOutputTest extends CommandTest {
    private void playUpdateAndDelete() {
        var update = Script.change(OPERATION_UPDATE, 1)
                .addChanged(1)
                .addAllBefore(List.of(integer(1), decimal("10.5000"), Script.UNAVAILABLE))
                .addAllAfter(List.of(integer(1), decimal("99.9999"), text("⛵")));
        var delete = Script.change(OPERATION_DELETE, 2).addAllBefore(List.of(integer(1), Script.NULL, Script.OMITTED));
        server.then(call -> call.begin()
                .schema(table(column("Id", "int"), column("Price", "money"), column("Notes", "text")))
                .send(batch(transaction(3, update, delete)))
                .end());
    }

    @Test
    void jsonIsOneLineAChange() {
        playUpdateAndDelete();

        assertThat(tail("--format", "JSON")).isEqualTo(new Result(0, """
                {"op":"update","table":"dbo.Boat","lsn":"0x00000000000000000003","position":"t1.3.1","commit_time":"2027-01-02T15:04:05.120Z",\
                "key":{"Id":1},"before":{"Id":1,"Price":"10.5000"},"after":{"Id":1,"Price":"99.9999","Notes":"⛵"},"changed":["Price"],"unavailable":["Notes"]}
                {"op":"delete","table":"dbo.Boat","lsn":"0x00000000000000000003","position":"t1.3.2","commit_time":"2027-01-02T15:04:05.120Z",\
                "key":{"Id":1},"before":{"Id":1,"Price":null}}
                """, ""));
    }

    @Test
    void numbersAndBitsAreNotStringsEvenInAVariant() {
        Value real = Value.newBuilder().setReal(0.1f).build();
        Value variant = Value.newBuilder()
                .setVariant(dev.tailrace.v1.Variant.newBuilder().setType("real").setValue(real))
                .build();
        server.then(call -> call.begin()
                .schema(table(column("B", "bit"), column("R", "real"), column("V", "sql_variant")))
                .send(batch(transaction(
                        1, insert(1, Value.newBuilder().setBoolean(true).build(), real, variant))))
                .end());

        assertThat(tail("--format", "json").out()).endsWith("\"after\":{\"B\":true,\"R\":0.1,\"V\":0.1}}\n");
    }

    @Test
    void textIsADiffThatIsColouredOnlyOnATerminalWithoutNoColor() {
        playUpdateAndDelete();
        String plain = """
                2027-01-02T15:04:05.120Z update dbo.Boat Id=1 Price: 10.5000 -> 99.9999
                2027-01-02T15:04:05.120Z delete dbo.Boat Id=1 Price=NULL
                """;

        assertThat(tail().out()).isEqualTo(plain);
        interactive = true;
        assertThat(tail().out()).contains("\033[31m10.5000\033[0m -> \033[32m99.9999\033[0m");
        environment.put("NO_COLOR", "1");
        assertThat(tail().out()).isEqualTo(plain);
    }

    @ParameterizedTest
    @ValueSource(strings = {"text", "json"})
    void controlCharactersNeverComeOutRaw(String format) {
        String nasty = "a\033[2J\n\177\u009B\u202Ez";
        var ddl = dev.tailrace.v1.Ddl.newBuilder()
                .setTable(nasty)
                .setLsn(Script.lsn(1))
                .setCommand(nasty);
        server.then(call -> call.begin()
                .schema(table(column(nasty, "nvarchar")).toBuilder()
                        .setQualifiedName(nasty)
                        .build())
                .send(batch(transaction(1, insert(1, text(nasty)))).addDdl(ddl))
                .end());

        Result result = tail("--format", format);

        for (String printed : List.of(result.out(), result.err())) {
            assertThat(printed).matches("[ -~]+\\R").contains("a\\u001B[2J\\n\\u007F\\u009B\\u202Ez");
        }
    }

    @Test
    void everythingButChangesGoesToStandardError() {
        var copying = dev.tailrace.v1.SnapshotProgress.newBuilder()
                .setPhase(SnapshotPhase.SNAPSHOT_PHASE_COPYING)
                .setRowsDone(1)
                .setEstimatedRows(2);
        var trouble = dev.tailrace.v1.SourceStatus.newBuilder().setProblem("It is down.");
        server.then(call -> call.begin()
                        .send(batch(boats(1, 1))
                                .addCleared("dbo.Boat")
                                .setSnapshot(copying)
                                .setStatus(trouble))
                        .fail(Status.UNAVAILABLE))
                .then(call -> call.begin().send(batch(boats(2, 2))).end());

        Result result = run("tail", "--from", "2h ago", "--until", "2027-01-02 15:30");

        assertThat(result.exit()).isZero();
        assertThat(result.out()).hasLineCount(2);
        assertThat(result.err())
                .containsSubsequence(
                        "From 2027-01-02T14:00:00Z",
                        "Until 2027-01-02T15:30:00Z",
                        "Snapshot of dbo.Boat",
                        "[##########----------] 1 of about 2 rows",
                        "It is down.",
                        "Reconnecting",
                        "Reconnected",
                        "recovered");
    }
}
