package dev.tailrace.service.selection;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.service.catalog.Catalog;
import dev.tailrace.service.catalog.Grants;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.catalog.Instances;
import dev.tailrace.service.catalog.Table;
import dev.tailrace.service.catalog.TableName;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.position.Roster;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A subscriber of {@code t*} is away while some of 300 tables are replaced. */
class RollCallTest {
    private static final Lsn POSITION = new Lsn(1_000, (char) 0);

    private final Map<String, Table> tables = new TreeMap<>();
    private int serial;
    private Roster roster;

    @BeforeEach
    void leave() {
        IntStream.range(0, 300).forEach(i -> enable("t" + i, "dbo_t" + i));
        enable("tCustom", "custom");
        enable("staging", "dbo_staging");
        serial = 1_000;
        IntStream.range(0, 40).forEach(i -> enable("tAhead" + i, "dbo_tAhead" + i));
        takePosition();
    }

    private void takePosition() {
        Coverage coverage = coverage();
        coverage.check(catalog(), POSITION);
        roster = coverage.roster(POSITION, POSITION);
    }

    @Test
    void anyNumberOfNewTablesJoinBesideThoseThatWereAhead() {
        IntStream.range(0, 40).forEach(i -> enable("tNew" + i, "dbo_tNew" + i));

        assertThat(resume()).isEqualTo("resumed");
    }

    @Test
    void aTableThatWasAheadAndIsMadeAgainIsNamedAndRecoveredAlone() {
        enable("tAhead7", "dbo_tAhead7");

        assertThat(resume()).startsWith("dbo.tAhead7 was not captured");
        assertThat(resume("tAhead7")).isEqualTo("resumed");
    }

    @Test
    void aSnapshotOfEveryTableDoesNotAcceptTheLossOfOne() {
        tables.remove("t5");
        enable("tNew", "dbo_tNew");

        assertThat(resume(selected())).startsWith("A table that was selected");
    }

    @Test
    void aCapturedTableThatTakesALostOnesNameIsNamedWhateverElseIsSnapshotted() {
        swapIn("t5");

        assertThat(resume()).startsWith("dbo.t5 is not the table");
        assertThat(resume("t6")).startsWith("dbo.t5 is not the table");
        assertThat(resume("t5")).isEqualTo("resumed");
    }

    @Test
    void afterSeveralReplacementsNoTableIsProvedToBeTheSame() {
        swapIn("t5");
        enable("t6", "dbo_t6");
        enable("t7", "dbo_t7");

        assertThat(resume()).startsWith("dbo.t7 was not captured");
        assertThat(resume("t7")).startsWith("dbo.t6 was not captured");
        assertThat(resume("t5", "t6", "t7", "tCustom")).contains("among them: dbo.t0, dbo.t1,", " and 287 more.");
        assertThat(resume(selected())).isEqualTo("resumed");
    }

    /** Instances are named after any of the tables, as they are after earlier renames. */
    @Test
    void noResumeLeavesALostOrSwappedTableUncleared() {
        Random random = new Random(2027);
        int recovered = 0;
        for (int run = 0; run < 5_000; run++) {
            tables.clear();
            List<String> names = List.of("t0", "t1", "t2", "t3").subList(0, 2 + random.nextInt(3));
            for (String name : names) {
                serial = (random.nextInt(4) == 0 ? 2_000 : 0) + 10 * tables.size();
                enable(name, "dbo_t" + random.nextInt(names.size()));
            }
            takePosition();
            Map<String, Table> before = Map.copyOf(tables);
            serial = 3_000;
            for (int step = random.nextInt(3); step >= 0; step--) {
                String one = names.get(random.nextInt(names.size()));
                String other = names.get(random.nextInt(names.size()));
                Table displaced = tables.get(other);
                rename(tables.get(one), other);
                if (random.nextBoolean()) {
                    rename(displaced, one);
                } else {
                    enable(one, "dbo_" + one);
                }
            }
            List<String> changed = names.stream()
                    .filter(name -> tables.get(name).id() != before.get(name).id())
                    .toList();
            String[] snapshotted =
                    names.stream().filter(name -> random.nextInt(4) > 0).toArray(String[]::new);

            if (resume(snapshotted).equals("resumed") && !changed.isEmpty()) {
                assertThat(snapshotted).as("run %d", run).containsAll(changed);
                recovered++;
            }
        }
        assertThat(recovered).isGreaterThan(500);
    }

    private String[] selected() {
        return tables.keySet().stream().filter(name -> name.startsWith("t")).toArray(String[]::new);
    }

    private void enable(String name, String instance) {
        serial += 2;
        put(name, serial, instance, new Lsn(serial, (char) 0));
    }

    private void swapIn(String name) {
        rename(tables.remove("staging"), name);
    }

    private void rename(Table table, String name) {
        put(name, table.id(), table.oldest().instance().name(), table.start());
    }

    private void put(String name, int id, String instanceName, Lsn start) {
        TableName table = new TableName("dbo", name);
        Instance instance = new Instance(
                id, id + 1, instanceName, id, table, Instances.of("id int").shape(), Optional.empty());
        tables.put(name, new Table(id, table, false, List.of(new Table.Capture(instance, start, true)), List.of()));
    }

    private Catalog catalog() {
        return new Catalog(1, List.copyOf(tables.values()));
    }

    private static Coverage coverage() {
        return new Coverage(Selection.ofNames("main", List.of("t*"), Grants.ALL));
    }

    /** The error's message, or "resumed". */
    private String resume(String... snapshotted) {
        Coverage coverage = coverage();
        coverage.setPaused(
                Stream.of(snapshotted).map(name -> tables.get(name).id()).toList());
        try {
            coverage.resume(catalog(), POSITION, roster, List.of(), false);
            return "resumed";
        } catch (TailraceException refused) {
            return refused.getMessage();
        }
    }
}
