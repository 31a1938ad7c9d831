package dev.tailrace.sandbox.cdc;

import static dev.tailrace.sandbox.cdc.TestDatabase.ORDER;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Change rows that others recorded on real SQL Servers and published. Each test credits its source. */
class ObservedRowsTest extends DatabasePerTest {
    // github.com/cmettler/fabricator-extension, docs/mssql-cdc.md (SQL Server 2025)
    @Test
    void anUnchangedMaxColumnIsNullInTheBeforeRow() {
        db.track(
                "t",
                "id int PRIMARY KEY, customer nvarchar(50), amount decimal(18,4), notes nvarchar(max), updated datetime2(3)");
        db.run(
                "INSERT t (id, customer, amount, notes) VALUES (1, 'acme', 10.5, 'first'), (2, 'globex', 20, NULL)",
                "UPDATE t SET amount = 99.9999 WHERE id = 1",
                "DELETE t WHERE id = 2");

        assertThat(db.changes("t", "id, customer, amount, notes, __$end_lsn"))
                .containsExactly(
                        "2 0x1F 1 1 acme 10.5000 first NULL",
                        "2 0x1F 2 2 globex 20.0000 NULL NULL",
                        "3 0x04 1 1 acme 10.5000 NULL NULL",
                        "4 0x04 1 1 acme 99.9999 first NULL",
                        "1 0x1F 1 2 globex 20.0000 NULL NULL");
        assertThat(
                        db.rows(
                                "SELECT SUBSTRING(__$start_lsn, 9, 2), SUBSTRING(__$seqval, 9, 2) FROM cdc.t_CT WHERE __$operation > 2"))
                .containsExactly("0x0003 0x0002", "0x0003 0x0002");
        assertThat(db.rows(function("all", "id", "all update old"))).hasSize(5);
        assertThat(db.rows(function("all", "id", "all"))).hasSize(4);
        assertThat(db.rows(function("net", "__$operation, id, amount", "all"))).containsExactly("2 1 99.9999");
        assertThat(db.rows(function("net", "__$operation, id, amount", "all with merge")))
                .containsExactly("5 1 99.9999");
    }

    // The same source.
    @Test
    void netChangesDependOnAKeysFirstAndLastOperation() {
        db.track(
                "t",
                "id int PRIMARY KEY, v varchar(10)",
                "INSERT t VALUES (4, 'old'), (5, 'old'), (6, 'old'), (7, 'old')");
        db.run(
                "INSERT t VALUES (1, 'a'), (2, 'a'), (3, 'a'), (8, 'a')",
                "UPDATE t SET v = 'b' WHERE id IN (2, 4, 7)",
                "DELETE t WHERE id IN (3, 5, 6, 7, 8)",
                "INSERT t VALUES (6, 'reborn'), (8, 'again')");
        db.scan();

        assertThat(db.rows(function("net", "id, __$operation, v", "all")))
                .containsExactlyInAnyOrder("1 2 a", "2 2 b", "4 4 b", "5 1 old", "6 4 reborn", "7 1 b", "8 2 again");
    }

    // Scripts in a public repository that name dbo_CDC_LearningCustomer_CT.
    @Test
    void aMaskHasABitForEachChangedColumn() {
        db.track(
                "t",
                "CustomerID int PRIMARY KEY, CustomerName varchar(100), City varchar(50), Email varchar(100), UpdatedAt datetime2",
                "INSERT t (CustomerID, City) VALUES (1, 'Kolkata'), (2, 'Delhi')");
        db.run(
                "UPDATE t SET City = 'Bengaluru', UpdatedAt = SYSDATETIME() WHERE CustomerID = 1",
                "INSERT t (CustomerID, City) VALUES (4, 'Pune')",
                "DELETE t WHERE CustomerID = 2");

        assertThat(db.changes("t", "CustomerID, City"))
                .containsExactly("3 0x14 1 1 Kolkata", "4 0x14 1 1 Bengaluru", "2 0x1F 1 4 Pune", "1 0x1F 1 2 Delhi");
        assertThat(db.value(MIN_LSN)).isLessThan(db.value("SELECT MIN(__$start_lsn) FROM cdc.t_CT"));
        assertThat(db.value("EXEC sys.sp_cdc_help_change_data_capture"))
                .startsWith("dbo t t ")
                .contains(db.value(MIN_LSN) + " NULL true NULL NULL PK__")
                .endsWith(" [CustomerID] [CustomerID], [CustomerName], [City], [Email], [UpdatedAt]");
    }

    // Notes in a public repository that name PK__customer__3213E83F73A2E5AE.
    @Test
    void anIdentityIsAPlainColumn() {
        db.track(
                "t",
                "id int IDENTITY(1005, 1) PRIMARY KEY, first_name varchar(255), last_name varchar(255), email varchar(255) UNIQUE");
        db.run("INSERT t VALUES ('a', 'Smyth', 'b')", "UPDATE t SET last_name = 'Smith'");

        assertThat(db.changes("t", "id, last_name"))
                .containsExactly("2 0x0F 1 1005 Smyth", "3 0x04 1 1005 Smyth", "4 0x04 1 1005 Smith");
        assertThat(db.value("SELECT version, end_lsn, has_drop_pending, partition_switch FROM cdc.change_tables"))
                .isEqualTo("0 NULL NULL true");
        assertThat(db.value("SELECT * FROM cdc.captured_columns WHERE column_name = 'email'"))
                .isEqualTo(db.value("SELECT OBJECT_ID('cdc.t_CT')") + " email 4 varchar 4 false NULL");
    }

    // Peter Vandivier, "Recognizing paired records in CDC".
    @Test
    void keyUpdatesAndMergesAreSplitAndIdleUpdatesVanish() {
        db.track("t", "id int PRIMARY KEY, a char(1)", "INSERT t VALUES (1, 'a')");
        db.run(
                "UPDATE t SET a = 'a'",
                "UPDATE t SET id = 1",
                "UPDATE t SET a = 'b'",
                "UPDATE t SET id = 2",
                "MERGE t USING (SELECT 2 AS id) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET id = s.id, a = 'c';");

        assertThat(db.changes("t", "id, a"))
                .containsExactly(
                        "3 0x02 1 1 a", "4 0x02 1 1 b", "1 0x03 1 1 b", "2 0x03 2 2 b", "1 0x03 1 2 b", "2 0x03 2 2 c");
        assertThat(db.value("SELECT COUNT(DISTINCT __$seqval) FROM cdc.t_CT")).isEqualTo("3");
        assertThat(db.value("SELECT COUNT(*) FROM cdc.lsn_time_mapping WHERE tran_id <> 0x00"))
                .isEqualTo("3");
    }

    // github.com/estuary/connectors, source-sqlserver/.snapshots, as for the next three.
    @Test
    void theLastByteOfAMaskHoldsTheFirstColumns() {
        db.track("t", "id int PRIMARY KEY, b char(6), c int, d int, e int, f int, g int, h int, i int");
        db.run("INSERT t (id, b) VALUES (101, 'xyz')", "UPDATE t SET c = 1", "UPDATE t SET i = 1");

        assertThat(db.changes("t", "b, id").stream().filter(row -> !row.startsWith("3")))
                .containsExactly("2 0x01FF 1 xyz    101", "4 0x0004 1 xyz    101", "4 0x0100 1 xyz    101");
    }

    @Test
    void aComputedColumnIsAlwaysNull() {
        db.track("t", "id int PRIMARY KEY, a int, b int, total AS a + b");
        db.run("INSERT t (id, a, b) VALUES (4, 1, 2)", "UPDATE t SET a = 5", "DELETE t");

        assertThat(db.changes("t", "total"))
                .containsExactly("2 0x0F 1 NULL", "3 0x02 1 NULL", "4 0x02 1 NULL", "1 0x0F 1 NULL");
    }

    @Test
    void everyUpdateChangesARowversion() {
        db.track("t", "id int PRIMARY KEY, data varchar(9), version rowversion");
        db.run("INSERT t (id, data) VALUES (3, 'a')", "UPDATE t SET data = 'b'");

        assertThat(db.changes("t", "DATALENGTH(version)")).containsExactly("2 0x07 1 8", "3 0x06 1 8", "4 0x06 1 8");
    }

    @Test
    void oldTextIsNeverKept() {
        db.track("t", "id int PRIMARY KEY, data text NOT NULL", "INSERT t VALUES (1, 'one')");
        db.run("UPDATE t SET id = 6", "UPDATE t SET data = 'two'", "DELETE t");

        assertThat(db.changes("t", "id, data"))
                .containsExactly(
                        "1 0x03 1 1 NULL", "2 0x03 2 6 one", "3 0x02 1 6 NULL", "4 0x02 1 6 two", "1 0x03 1 6 NULL");
    }

    // github.com/emanuel-luis/mssql-cdc-pyspark, docs/decisions/0023
    @Test
    void twoInstancesShareLsnsButNotCommandIds() {
        db.track("t", ID_AND_V);
        db.run("INSERT t VALUES (0, 0)");
        db.enable("t", "t2");
        db.run("BEGIN TRAN; INSERT t VALUES (1, 1); UPDATE t SET v = 2 WHERE id = 1; DELETE t WHERE id = 1; COMMIT");
        db.scan();

        String fromNewStart = " FROM cdc.t_CT WHERE __$start_lsn >= sys.fn_cdc_get_min_lsn('t2')" + ORDER;
        assertThat(db.rows("SELECT __$command_id" + fromNewStart)).containsExactly("1", "3", "3", "5");
        assertThat(db.rows("SELECT __$command_id FROM cdc.t2_CT" + ORDER)).containsExactly("2", "4", "4", "6");
        assertThat(db.rows("SELECT __$start_lsn, __$seqval" + fromNewStart))
                .isEqualTo(db.rows("SELECT __$start_lsn, __$seqval FROM cdc.t2_CT" + ORDER));
    }

    // github.com/redpanda-data/connect, internal/impl/mssqlserver/integration_test.go
    @Test
    void commandIdsCountAcrossTables() {
        db.track("a", ID_AND_V);
        db.track("b", ID_AND_V);
        db.run("BEGIN TRAN");
        IntStream.rangeClosed(1, 4)
                .forEach(id -> db.run("INSERT %s VALUES (%d, 0)".formatted(id % 2 == 1 ? "a" : "b", id)));
        db.run("COMMIT");

        assertThat(db.changes("a", "id")).containsExactly("2 0x03 1 1", "2 0x03 3 3");
        assertThat(db.changes("b", "id")).containsExactly("2 0x03 2 2", "2 0x03 4 4");
    }

    // github.com/powersync-ja/powersync-service, modules/module-mssql/test/src/CDCPoller.test.ts
    @Test
    void updatingAUniqueColumnOfSeveralRowsIsDeferred() {
        db.track("t", "id int PRIMARY KEY, code varchar(9) UNIQUE", "INSERT t VALUES (1, 'V1'), (2, 'V2')");
        db.run("UPDATE t SET code = code + 'A'");

        assertThat(db.changes("t", "code"))
                .containsExactly("1 0x03 1 V1", "1 0x03 2 V2", "2 0x03 3 V1A", "2 0x03 4 V2A");
        assertThat(db.rows("SELECT MIN(code), MAX(code) FROM cdc.t_CT GROUP BY __$seqval"))
                .containsExactlyInAnyOrder("V1 V1A", "V2 V2A");
    }

    // github.com/debezium/debezium, SqlServerConnectorIT (DBZ-2329) and pull request 7728
    @Test
    void sequenceValuesGoBackwardsInAKeyUpdateOfSeveralRows() {
        db.track("t", "id int PRIMARY KEY, v int", "INSERT t VALUES (1, 1), (2, 2), (3, 3), (4, 4), (5, 5)");
        db.run("UPDATE t SET id = 300 + v", "UPDATE t SET id = 300 + v");

        assertThat(db.changes("t", "id")).hasSize(20).element(14).isEqualTo("1 0x03 5 305");
        List<String> sequence = db.rows("SELECT __$seqval FROM cdc.t_CT" + ORDER);
        assertThat(sequence).doesNotHaveDuplicates();
        assertThat(sequence.get(5)).isLessThan(sequence.get(4));
    }
}
