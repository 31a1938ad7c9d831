package dev.tailrace.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.client.Change;
import dev.tailrace.client.Lsn;
import dev.tailrace.system.harness.Cli;
import dev.tailrace.system.harness.Json;
import dev.tailrace.system.harness.Program;
import dev.tailrace.system.harness.SystemTest;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged command against the packaged service. */
class CommandLineTest extends SystemTest {
    private Lsn inserted;

    @BeforeEach
    void insertABoat() {
        db.track("Boat", "Id int PRIMARY KEY, Price decimal(18, 4)");
        inserted = db.capture("INSERT Boat VALUES (1, 10.5)");
    }

    @Test
    void jsonLinesHaveTheDocumentedShape() {
        db.track(
                "Kinds",
                "b bit, f float, m money, bin varbinary(2), at datetime2(2), name nvarchar(9), nothing int, twice AS f * 2");
        Lsn enabled = db.capture();
        Lsn updated = db.capture("UPDATE Boat SET Price = 99.9999");
        db.capture("INSERT Kinds VALUES (1, 0.5, 2, 0xAB0F, '2027-01-02T15:04:05.10', N'ж\"日本', NULL)");
        Change update = read(after(enabled)).get(0);

        List<String> lines = tail("--from", enabled.text()).result().lines().toList();

        assertThat(lines).hasSize(2);
        assertThat(lines.get(0))
                .isEqualTo(
                        """
                        {"op":"update","table":"dbo.Boat","lsn":"%s","position":"%s","commit_time":"%s",\
                        "key":{"Id":1},"before":{"Id":1,"Price":"10.5000"},"after":{"Id":1,"Price":"99.9999"},\
                        "changed":["Price"]}""",
                        updated,
                        update.position(),
                        update.transaction().commitTime().toString().replaceFirst("(:\\d\\d)Z", "$1.000Z"));
        assertThat(lines.get(1))
                .startsWith("{\"op\":\"insert\",\"table\":\"dbo.Kinds\",")
                .endsWith("""
                "after":{"b":true,"f":0.5,"m":"2.0000","bin":"0xAB0F","at":"2027-01-02T15:04:05.10",\
                "name":"ж\\"日本","nothing":null},"unavailable":["twice"]}""");
    }

    @Test
    void aCutoverFromInsideATransactionRepeatsItAndLosesNothing() {
        db.capture("INSERT Boat VALUES (2, 0), (3, 0), (4, 0)", "INSERT Boat VALUES (5, 0)");
        // A connector that stopped after boat 3 has stored this as its commit LSN.
        String commitLsn = db.value("SELECT __$start_lsn FROM cdc.dbo_Boat_CT WHERE Id = 3")
                .toLowerCase(Locale.ROOT)
                .replaceFirst("0x(.{8})(.{8})", "$1:$2:");

        assertThat(summary(tail("--from", "at:" + commitLsn)))
                .containsExactly("insert {\"Id\":2}", "insert {\"Id\":3}", "insert {\"Id\":4}", "insert {\"Id\":5}");
    }

    @Test
    void startsAndEndsAreReadAsPeopleTypeThem() {
        Instant between = db.now();
        Lsn second = db.capture("INSERT Boat VALUES (2, 0)");
        db.capture("INSERT Boat VALUES (3, 0)");
        String colons = second.text().toLowerCase(Locale.ROOT).replaceFirst("0x(.{8})(.{8})", "$1:$2:");

        Program atLsn = tail("--from", "at:" + colons);
        Program range = cli(
                "tail",
                "--format",
                "json",
                "--from",
                between.toString().replace('T', ' '),
                "--until",
                second.text().substring(2));
        Program nearest = cli("lsn", between.toString());

        assertThat(summary(atLsn)).containsExactly("insert {\"Id\":2}", "insert {\"Id\":3}");
        assertThat(summary(range)).containsExactly("insert {\"Id\":2}");
        assertThat(nearest.result()).contains(second.text());
    }

    @Test
    void aCheckpointFileResumesASnapshotAsAStream(@TempDir Path folder) {
        String[] arguments = {
            "--from", "snapshot", "--checkpoint", folder.resolve("position").toString()
        };
        db.startCapture();
        assertThat(summary(tail(arguments))).containsExactly("read {\"Id\":1}");
        db.stopCapture();

        db.capture("DELETE Boat");

        assertThat(summary(tail(arguments))).containsExactly("delete {\"Id\":1}");
    }

    @Test
    void filtersAndNetChangesReachTheService() {
        db.capture("INSERT Boat VALUES (2, 1), (3, 1)", "UPDATE Boat SET Price = 20 WHERE Id < 3");

        Program filtered = tail(
                "--from",
                "earliest",
                "--table",
                "[BOAT]",
                "--where",
                "Price > 10",
                "--when-changed",
                "price",
                "--operations",
                "update",
                "--only-changed",
                "--no-before");
        Program net = tail("--from", inserted.text(), "--net", "--columns", "id,price", "--where", "Id < 3");

        assertThat(Json.lines(filtered.result())).singleElement().satisfies(line -> {
            assertThat(line.has("before")).isFalse();
            assertThat(line.get("after")).hasToString("{\"Id\":1,\"Price\":\"20.0000\"}");
        });
        assertThat(summary(net)).containsExactly("update {\"Id\":1}", "insert {\"Id\":2}");
    }

    @Test
    void anExpiredPositionIsExplainedAndASnapshotOfTheTableRecovers() {
        String position = drain(earliest()).position().text();
        db.cleanUp("dbo_Boat", db.capture("DELETE Boat", "INSERT Boat VALUES (2, 0)"));

        Cli.assertFails(tail("--from", position), "POSITION_EXPIRED").contains("dbo.Boat", "Snapshot the table");

        db.startCapture();
        assertThat(summary(tail("--from", position, "--snapshot-table", "boat")))
                .containsExactly("read {\"Id\":2}");
    }

    @Test
    void anUnknownTableAndAMalformedPositionEachGiveOneMessageWithTheRemedy() {
        String position = drain(earliest()).position().text();

        Program unknown = tail("--from", "now", "--table", "Baot");
        Program malformed = tail("--from", position.substring(0, position.length() - 3));

        Cli.assertFails(unknown, "TABLE_NOT_FOUND").contains("Baot", "dbo.Boat", "sys.sp_cdc_enable_table");
        Cli.assertFails(malformed, "INVALID_POSITION").contains("malformed", "Pass it exactly");
    }

    @Test
    void textFollowsLiveChangesAsADiff() {
        Program live = cli("tail", "--from", "earliest");
        live.awaitOutput("10\\.5000");

        db.capture("UPDATE Boat SET Price = 99.9999");

        assertThat(live.awaitOutput(".*99\\.9999.*").group()).contains("dbo.Boat", "Price", "10.5000");
    }

    private Program tail(String... arguments) {
        return cli(
                "tail",
                Stream.concat(Stream.of("--until", "caught-up", "--format", "json"), Stream.of(arguments))
                        .toArray(String[]::new));
    }

    private static List<String> summary(Program tail) {
        return Json.lines(tail.result()).stream()
                .map(line -> line.get("op").asText() + " " + line.get("key"))
                .toList();
    }
}
