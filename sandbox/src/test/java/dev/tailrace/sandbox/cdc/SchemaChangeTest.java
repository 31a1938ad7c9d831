package dev.tailrace.sandbox.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** DDL on tracked tables, and enabling and disabling. */
class SchemaChangeTest extends DatabasePerTest {
    private static final String HISTORY =
            "SELECT required_column_update, ddl_command FROM cdc.ddl_history ORDER BY ddl_lsn";

    @Test
    void aDroppedColumnStaysAsNullEvenIfItsNameReturns() {
        db.track("t", ID_AND_V);
        db.run(
                "INSERT t VALUES (1, 1)",
                "ALTER TABLE t DROP COLUMN v",
                "ALTER TABLE t ADD v int, w int",
                "INSERT t VALUES (2, 2, 2)");

        assertThat(db.changes("t", "id, v")).containsExactly("2 0x03 1 1 1", "2 0x03 1 2 NULL");
        assertThat(db.rows(HISTORY))
                .containsExactly("false ALTER TABLE t DROP COLUMN v", "false ALTER TABLE t ADD v int, w int");
    }

    @Test
    void captureConvertsOldRowsWhenItReachesARetype() {
        db.track("t", ID_AND_V);
        db.run("INSERT t VALUES (1, 1)");
        db.scan();
        db.run("INSERT t VALUES (2, 2)", "ALTER TABLE t ALTER COLUMN v decimal(9,2)", "INSERT t VALUES (3, 3.25)");

        assertThat(db.rows("SELECT v FROM cdc.t_CT")).containsExactly("1");
        db.scan();
        assertThat(db.rows(function("all", "v", "all"))).containsExactly("1.00", "2.00", "3.25");
        assertThat(db.value("EXEC sys.sp_cdc_get_ddl_history 't'"))
                .startsWith("dbo t t true ALTER TABLE t ALTER COLUMN v");
        assertThat(db.rows("EXEC sys.sp_cdc_get_captured_columns 't'"))
                .containsExactly("dbo t t id 1 1 int NULL 10 10 0 NULL", "dbo t t v 2 2 decimal NULL 9 10 2 NULL");
    }

    @Test
    void aNarrowingRetypeStopsCaptureUntilTheInstanceIsDisabled() {
        db.track("t", ID_AND_V);
        db.track("other", ID_AND_V);
        db.run(
                "INSERT t VALUES (1, 100000)",
                "DELETE t",
                "ALTER TABLE t ALTER COLUMN v smallint",
                "INSERT other VALUES (1, 1)");

        assertThat(
                        db.rows(
                                "BEGIN TRY EXEC sys.sp_cdc_scan END TRY BEGIN CATCH END CATCH; SELECT error_message FROM sys.dm_cdc_errors"))
                .singleElement()
                .asString()
                .contains("overflow");
        assertThat(db.rows("SELECT id FROM cdc.other_CT")).isEmpty();
        db.run("EXEC sys.sp_cdc_disable_table 'dbo', 't', 'all'");
        assertThat(db.changes("other", "id")).containsExactly("2 0x03 1 1");
    }

    @Test
    void whatWouldBreakCaptureIsRefused() {
        db.track("t", "id int CONSTRAINT pk PRIMARY KEY, v int");
        db.enable("t", "t2");

        db.refuses(4711, "TRUNCATE TABLE t");
        db.refuses(4928, "EXEC sp_rename 't.v', 'w', 'COLUMN'");
        db.refuses(22979, "ALTER TABLE t DROP CONSTRAINT pk");
        db.refuses(22962, "EXEC sys.sp_cdc_enable_table 'dbo', 't', 't3', @role_name = NULL");
        db.refuses(22926, "EXEC sys.sp_cdc_enable_table 'dbo', 't', 'T2', @role_name = NULL");
    }

    @Test
    void aRenamedTableIsStillCapturedAndLeavesNoHistory() {
        db.track("t", ID_AND_V);
        db.run("EXEC sp_rename 't', 'u'", "INSERT u VALUES (1, 1)");

        assertThat(db.changes("t", "id")).containsExactly("2 0x03 1 1");
        assertThat(db.rows(HISTORY)).isEmpty();
    }

    @Test
    void droppingATableTakesItsInstanceAndItsUnreadRows() {
        db.track("other", ID_AND_V);
        db.track("t", ID_AND_V);
        db.run("INSERT t VALUES (1, 1)", "DROP TABLE t");
        assertThat(db.value(MIN_LSN)).isEqualTo("0x00000000000000000000");

        db.track("t", ID_AND_V);
        assertThat(db.changes("t", "id")).isEmpty();
    }

    @Test
    void aDisablingThatIsRolledBackLosesNothing() {
        db.track("t", ID_AND_V);
        db.run(
                "INSERT t VALUES (1, 1)",
                "BEGIN TRAN; EXEC sys.sp_cdc_disable_table 'dbo', 't', 't'; ROLLBACK",
                "INSERT t VALUES (2, 2)");

        assertThat(db.changes("t", "id")).containsExactly("2 0x03 1 1", "2 0x03 1 2");
    }

    @Test
    void aReaderOfTheInstancesWaitsForADisablingToEnd() throws Exception {
        db.track("t", ID_AND_V);
        try (TestDatabase reader = db.connect("sa")) {
            reader.run("SET LOCK_TIMEOUT 0");
            db.run("BEGIN TRAN; EXEC sys.sp_cdc_disable_table 'dbo', 't', 't'");
            reader.refuses(1222, "SELECT * FROM cdc.change_tables");
            db.run("COMMIT");
            assertThat(reader.rows("SELECT * FROM cdc.change_tables")).isEmpty();
        }
    }

    @Test
    void disablingEverythingEmptiesTheMappingAndThenRemovesIt() {
        db.track("t", ID_AND_V);
        db.scan();
        db.run("EXEC sys.sp_cdc_disable_table 'dbo', 't', 't'");
        assertThat(db.value(MAX_LSN)).isEqualTo("NULL");

        db.enable("t", "t");
        db.run("EXEC sys.sp_cdc_disable_db");
        db.refuses(208, MAX_LSN);
        db.refuses(22901, "EXEC sys.sp_cdc_help_change_data_capture");
        db.run("TRUNCATE TABLE t", "EXEC sys.sp_cdc_enable_db");
    }

    @Test
    void onlyListedColumnsAreCapturedWhateverTheirNames() {
        db.run(
                "CREATE TABLE [a.b]]'c] (id int PRIMARY KEY, skipped int, [x, ]]y] int)",
                "EXEC sys.sp_cdc_enable_table 'dbo', 'a.b]''c', @role_name = NULL, @captured_column_list = 'ID, [x, ]]y]'",
                "EXEC sys.sp_cdc_stop_job",
                "INSERT [a.b]]'c] VALUES (1, 1, 1); UPDATE [a.b]]'c] SET skipped = 2; UPDATE [a.b]]'c] SET [x, ]]y] = 2");
        db.scan();

        assertThat(db.rows("SELECT __$update_mask, [x, ]]y] FROM cdc.[dbo_a.b]]'c_CT]"))
                .containsExactly("0x03 1", "0x02 1", "0x02 2");
    }
}
