package dev.tailrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.client.Position;
import dev.tailrace.client.checkpoint.FileCheckpointStore;
import dev.tailrace.client.script.Script;
import dev.tailrace.client.script.ScriptedServer;
import dev.tailrace.v1.ErrorReason;
import dev.tailrace.v1.Operation;
import dev.tailrace.v1.Source;
import dev.tailrace.v1.TableSelection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TailOptionsTest extends CommandTest {
    @Test
    void aFilterAppliesToThePrecedingTableOrElseToAll() {
        server.then(call -> call.begin().end());

        Result result = tail(
                "--no-before",
                "--where",
                "Id > 1",
                "--table",
                "Boat",
                "--columns=Id, [a,b]",
                "--where",
                "Id < 9",
                "--operations",
                "Insert,DELETE",
                "--table",
                "sales.*",
                "--only-changed",
                "--when-changed",
                "Price",
                "--columns",
                "Price",
                "--snapshot-table",
                "Boat",
                "--net");

        assertThat(result).isEqualTo(new Result(0, "", ""));
        assertThat(server.request(0).getTablesList())
                .containsExactly(
                        TableSelection.newBuilder()
                                .setTable("Boat")
                                .setOmitBefore(true)
                                .addColumns("Id")
                                .addColumns("[a,b]")
                                .setPredicate("(Id > 1) && (Id < 9)")
                                .addOperations(Operation.OPERATION_INSERT)
                                .addOperations(Operation.OPERATION_DELETE)
                                .build(),
                        TableSelection.newBuilder()
                                .setTable("sales.*")
                                .setOmitBefore(true)
                                .setPredicate("Id > 1")
                                .setOnlyChangedColumns(true)
                                .addWhenChanged("Price")
                                .addColumns("Price")
                                .build());
        assertThat(server.request(0).getSnapshotTablesList()).containsExactly("Boat");
        assertThat(server.request(0).getNetChanges()).isTrue();
    }

    @Test
    void aFilterWithoutATableSelectsEveryTable() {
        server.then(call -> call.begin().end());

        tail("--no-before");
        tail();

        assertThat(server.request(0).getTablesList())
                .containsExactly(TableSelection.newBuilder()
                        .setTable("*")
                        .setOmitBefore(true)
                        .build());
        assertThat(server.request(1).getTablesList()).isEmpty();
    }

    @Test
    void theSourceMayBeLeftOutOnlyWhenThereIsOne() {
        server.then(call -> call.begin().end());
        tail();
        server.sources.add(Source.newBuilder().setName("crm").build());

        assertThat(server.request(0).getSource()).isEqualTo("shop");
        assertFails(tail(), 2, "--source", "shop, crm");
    }

    @ParameterizedTest
    @ValueSource(strings = {"POSITION_EXPIRED", "SOURCE_LOGIN_FAILED", "SOURCE_UNAVAILABLE"})
    void aRefusedFirstCallIsOneLineWithItsReason(String reason) {
        server.then(call -> call.fail(ErrorReason.valueOf("ERROR_REASON_" + reason), "Do this."));

        assertFails(run("tail", "--from", "2h ago"), 1, reason + ": Do this.");
        assertThat(server.calls).hasSize(1);
    }

    @Test
    void anUnreachableServerIsNotRetried() {
        String address = ScriptedServer.stopped();

        assertFails(tail("--source", "shop", "--server", address), 1, "UNAVAILABLE: Cannot reach " + address);
    }

    @Test
    void aMistakeInTheArgumentsIsOneLine() {
        assertFails(run("tail"), 2, "INVALID_ARGUMENT", "--from");
        assertFails(run("tail", "--subscription", "a", "--until", "now"), 2, "--until does not go with");
        assertFails(run("tail", "--from", "banana"), 2, "banana", "position");
        assertFails(tail("--operations", "upsert"), 2, "upsert");
        assertFails(tail("--table", ""), 2, "--table is empty");
    }

    @Test
    void aCheckpointFileCarriesOnWhereTheLastRunEnded(@TempDir Path directory) throws IOException {
        Path file = directory.resolve("position");
        server.then(call -> call.begin().send(Script.batch(Script.boats(1, 1))).end());

        tail("--checkpoint", file.toString());
        tail("--checkpoint", file.toString());

        assertThat(server.request(0).getStart().hasEarliest()).isTrue();
        assertThat(server.request(1).getStart().getPosition()).isEqualTo("t1.1.1");
        Files.writeString(file, "my notes");
        assertFails(tail("--checkpoint", file.toString()), 1, "is not a Tailrace checkpoint");
    }

    @Test
    void aBlankPredicateIsRefused() {
        assertFails(tail("--source", "shop", "--where", " "), 2, "--where is empty");
    }

    @Test
    void theCheckpointStaysBeforeLinesThatCouldNotBeWritten(@TempDir Path folder) throws IOException {
        server.then(call -> call.begin().send(Script.batch(Script.boats(1, 3))));
        Path file = folder.resolve("checkpoint");

        outputClosed = true;

        assertThat(tail("--source", "shop", "--checkpoint", file.toString()).exit())
                .isZero();

        assertThat(new FileCheckpointStore(file).load()).contains(new Position("t1.start"));
    }
}
