package dev.tailrace.sandbox.cdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tailrace.sandbox.Sandbox;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The log, the jobs and the mapping. */
class CaptureTest extends DatabasePerTest {
    @Test
    void aNewInstanceStartsAboveTheMaxLsnUntilCaptureReachesIt() {
        db.track("other", ID_AND_V);
        db.scan();
        db.track("t", ID_AND_V);
        String start = db.value("SELECT start_lsn FROM cdc.change_tables WHERE capture_instance = 't'");

        assertThat(start).isGreaterThan(db.value(MAX_LSN));
        assertThat(db.value(MIN_LSN)).isEqualTo("NULL");
        db.scan();
        assertThat(db.value(MIN_LSN)).isEqualTo(start).isEqualTo(db.value(MAX_LSN));
        assertThat(db.rows("""
                SELECT tran_id FROM cdc.lsn_time_mapping m JOIN cdc.change_tables c ON c.start_lsn = m.start_lsn
                WHERE tran_begin_time = create_date AND tran_end_time = create_date""")).containsExactly("0x00", "0x00");
    }

    @Test
    void changesComeInCommitOrderWithoutWhatWasRolledBack() throws Exception {
        db.track("t", ID_AND_V);
        try (TestDatabase slow = db.connect("sa")) {
            slow.run("BEGIN TRAN; INSERT t VALUES (1, 0); SAVE TRAN s; INSERT t VALUES (2, 0); ROLLBACK TRAN s");
            db.run("INSERT t VALUES (3, 0)", "BEGIN TRAN; INSERT t VALUES (4, 0); ROLLBACK");
            slow.run("COMMIT");
        }

        assertThat(db.changes("t", "id")).containsExactly("2 0x03 1 3", "2 0x03 1 1");
        assertThat(db.rows("SELECT id FROM cdc.t_CT ORDER BY __$seqval")).containsExactly("1", "3");
    }

    @Test
    void anInstanceEnabledUnderLoadHoldsEveryCommitFromItsStart() throws Exception {
        db.track("t", "id int IDENTITY PRIMARY KEY, v int");
        try (TestDatabase writer = db.connect("sa")) {
            var stop = new AtomicBoolean();
            var writes = CompletableFuture.runAsync(() -> {
                while (!stop.get()) {
                    writer.run("INSERT t VALUES (0); INSERT t VALUES (1); INSERT t VALUES (2)");
                }
            });
            for (int round = 0; round < 100; round++) {
                db.enable("t", "t2");
                db.run("EXEC sys.sp_cdc_disable_table 'dbo', 't', 't2'");
            }
            db.enable("t", "t2");
            stop.set(true);
            writes.get();
        }
        db.run("INSERT t VALUES (3)", "EXEC sys.sp_cdc_scan 1000000");

        assertThat(db.value("SELECT COUNT(*) FROM cdc.t_CT")).isEqualTo(db.value("SELECT COUNT(*) FROM t"));
        assertThat(db.rows("SELECT id FROM cdc.t2_CT"))
                .isNotEmpty()
                .isEqualTo(db.rows("SELECT id FROM cdc.t_CT WHERE __$start_lsn >= sys.fn_cdc_get_min_lsn('t2')"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            bit | 1 | true
            tinyint | 255 | 255
            bigint | -9223372036854775807 | -9223372036854775807
            decimal(38,10) | 1234567890123456789012345678.0123456789 | 1234567890123456789012345678.0123456789
            money | 922337203685477.5807 | 922337203685477.5807
            smallmoney | 1.2301 | 1.2301
            real | 1.5 | 1.5
            date | '2024-02-29' | 2024-02-29
            smalldatetime | '2024-02-29T01:02:45' | 2024-02-29 01:03:00.0
            datetime | '2024-02-29T01:02:03.005' | 2024-02-29 01:02:03.007
            datetime2(7) | '2024-02-29T01:02:03.1234567' | 2024-02-29 01:02:03.1234567
            datetimeoffset(3) | '2024-02-29T01:02:03.123-09:30' | 2024-02-29 01:02:03.123 -09:30
            varchar(9) COLLATE Cyrillic_General_CI_AS | N'Привет' | Привет
            sysname | N'Ω' | Ω
            ntext | N'Ω' | Ω
            xml | N'<a>Ω</a>' | <a>Ω</a>
            binary(3) | 0x80FF | 0x80FF00
            image | 0x80FF | 0x80FF
            hierarchyid | CAST(0x6AC0 AS hierarchyid) | 0x6AC0
            uniqueidentifier | 'f0e1d2c3-b4a5-9687-f869-5a4b3c2d1e8f' | F0E1D2C3-B4A5-9687-F869-5A4B3C2D1E8F
            sql_variant | CAST(2.5 AS decimal(3,2)) | 2.50
            """)
    void aValueIsCapturedAsItWasStored(String type, String literal, String expected) {
        db.track("t", "v " + type);
        db.run("INSERT t VALUES (" + literal + ")", "UPDATE t SET v = " + literal);

        assertThat(db.changes("t", "v")).containsExactly("2 0x01 1 " + expected);
    }

    @Test
    void aScanTakesNoMoreThanMaxtransAndShowsInTheSessionsView() {
        db.track("t", ID_AND_V);
        db.scan();
        db.run("INSERT t VALUES (1, 0); INSERT t VALUES (2, 0); INSERT t VALUES (3, 0)", "EXEC sys.sp_cdc_scan 2, 1");
        String newest =
                "SELECT TOP 1 scan_phase, tran_count, empty_scan_count FROM sys.dm_cdc_log_scan_sessions ORDER BY session_id DESC";

        assertThat(db.rows("SELECT id FROM cdc.t_CT")).containsExactly("1", "2");
        assertThat(db.value(newest)).isEqualTo("Done 2 0");
        db.scan();
        db.scan();
        assertThat(db.value(newest)).isEqualTo("Done 0 2");
    }

    @Test
    void theJobCapturesOnceStartedAndKeepsOtherScannersOut() {
        db.track("t", ID_AND_V);
        assertThat(db.rows("EXEC sys.sp_cdc_help_jobs"))
                .satisfiesExactly(
                        capture -> assertThat(capture).endsWith("_capture 500 10 true 5 0 0"),
                        cleanup -> assertThat(cleanup).endsWith("_cleanup 0 0 false 0 4320 5000"));
        db.run(
                "EXEC sys.sp_cdc_change_job @pollinginterval = 0",
                "EXEC sys.sp_cdc_start_job",
                "INSERT t VALUES (1, 0)");

        await().until(() -> db.rows("SELECT id FROM cdc.t_CT").size() == 1);
        assertThat(
                        db.value(
                                "SELECT pollinginterval FROM msdb.dbo.cdc_jobs WHERE database_id = DB_ID() AND job_type = 'capture'"))
                .isEqualTo("0");
        db.refuses(22903, "EXEC sys.sp_cdc_scan");
        db.refuses(22022, "EXEC sys.sp_cdc_start_job");
        db.run("EXEC sys.sp_cdc_stop_job");
    }

    @Test
    void theServersClockBringsIdleEntriesAndTheNightlyCleanup() throws Exception {
        try (Sandbox sandbox = TestDatabase.start();
                var own = new TestDatabase(sandbox)) {
            own.run("EXEC sandbox.set_clock '2040-01-01T12:00:00'");
            own.track("t", ID_AND_V);
            own.run("INSERT t VALUES (1, 0)", "EXEC sandbox.set_clock '2040-01-01T12:04:00'");
            own.scan();
            String entries = "SELECT COUNT(*) FROM cdc.lsn_time_mapping";
            assertThat(own.value(entries)).isEqualTo("2");

            own.run("EXEC sandbox.set_clock '2040-01-01T12:06:00'");
            own.scan();
            assertThat(own.value(entries)).isEqualTo("3");

            own.run(
                    "EXEC sys.sp_cdc_change_job 'cleanup', @retention = 1",
                    "EXEC sandbox.set_clock '2040-01-02T02:00:00'");
            await().until(() -> own.value(entries).equals("1"));
            assertThat(own.rows("SELECT id FROM cdc.t_CT")).isEmpty();
            assertThat(own.value(MIN_LSN)).isEqualTo(own.value(MAX_LSN));
        }
    }

    @Test
    void cleanupRaisesTheMarkAndKeepsTheRowsAtIt() {
        db.track("t", ID_AND_V);
        String first = db.value("SELECT start_lsn FROM cdc.change_tables");
        db.run("INSERT t VALUES (1, 0), (2, 0), (3, 0)", "INSERT t VALUES (4, 0)");
        db.scan();
        String max = db.value(MAX_LSN);
        db.run("EXEC sys.sp_cdc_cleanup_change_table 't', " + max + ", 2");

        assertThat(db.value(MIN_LSN)).isEqualTo(max);
        assertThat(db.rows("SELECT id FROM cdc.t_CT")).containsExactly("4");
        db.refuses(22964, "EXEC sys.sp_cdc_cleanup_change_table 't', 0x01");
        db.refuses(313, "SELECT * FROM cdc.fn_cdc_get_all_changes_t(%s, %s, 'all')".formatted(first, max));
    }

    @Test
    void aRestoreReusesLsns() {
        db.track("t", ID_AND_V);
        db.run(
                "INSERT t VALUES (1, 0)",
                "BACKUP DATABASE " + db.name + " TO DISK = '" + db.name + ".bak'",
                "INSERT t VALUES (2, 0)");
        db.scan();
        String lost = db.value(MAX_LSN);
        db.run(
                "USE master",
                "RESTORE DATABASE " + db.name + " FROM DISK = '" + db.name + ".bak' WITH REPLACE",
                "USE " + db.name,
                "EXEC sys.sp_cdc_stop_job",
                "INSERT t VALUES (3, 0)");

        assertThat(db.changes("t", "id")).containsExactly("2 0x03 1 1", "2 0x03 1 3");
        assertThat(db.value(MAX_LSN)).isEqualTo(lost);
    }

    @Test
    void theScalarFunctionsCarryAndMapBothWays() {
        db.track("t", ID_AND_V);
        db.scan();

        assertThat(
                        db.value(
                                "SELECT sys.fn_cdc_increment_lsn(0x8000000000000000FFFF), sys.fn_cdc_decrement_lsn(0x00000001000000000000)"))
                .isEqualTo("0x80000000000000010000 0x00000000FFFFFFFFFFFF");
        String time = "sys.fn_cdc_map_lsn_to_time(sys.fn_cdc_get_max_lsn())";
        assertThat(db.value("SELECT sys.fn_cdc_map_time_to_lsn('largest less than or equal', " + time + ")"))
                .isEqualTo(db.value(MAX_LSN));
        assertThat(db.value("SELECT sys.fn_cdc_map_time_to_lsn('smallest greater than', " + time + ")"))
                .isEqualTo("NULL");
        assertThat(
                        db.value(
                                "SELECT sys.fn_cdc_is_bit_set(9, 0x0100), sys.fn_cdc_is_bit_set(1, 0x0100), sys.fn_cdc_get_column_ordinal('t', 'V')"))
                .isEqualTo("true false 2");
    }

    @Test
    void preloadedRowsAreCommittedInsertsThatSkipTheSource() {
        db.track("t", ID_AND_V);
        db.run(
                "INSERT t VALUES (0, 0)",
                "EXEC sandbox.preload_inserts 't', 'SELECT n, 1.0 FROM (VALUES (1), (2), (3)) v(n)', 2");

        assertThat(db.changes("t", "id, v"))
                .containsExactly("2 0x03 1 0 0", "2 0x03 1 1 1", "2 0x03 2 2 1", "2 0x03 1 3 1");
        assertThat(db.value("SELECT COUNT(*) FROM cdc.lsn_time_mapping WHERE tran_id <> 0x00"))
                .isEqualTo("3");
        assertThat(db.rows("SELECT id FROM t")).containsExactly("0");
    }
}
