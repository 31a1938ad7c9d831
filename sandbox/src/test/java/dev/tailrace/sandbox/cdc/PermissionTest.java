package dev.tailrace.sandbox.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.sandbox.types.Errors;
import org.junit.jupiter.api.Test;

class PermissionTest extends DatabasePerTest {
    private static final String HELP = "EXEC sys.sp_cdc_help_change_data_capture";

    private final String user = db.name + "_reader";

    private TestDatabase reader(String columns, String role) {
        db.run(
                "CREATE TABLE t (" + columns + ")",
                "EXEC sys.sp_cdc_enable_table 'dbo', 't', 't', @role_name = " + role,
                "EXEC sys.sp_cdc_stop_job",
                "INSERT t VALUES (1, 7)",
                "EXEC sys.sp_cdc_scan",
                "CREATE LOGIN " + user + " WITH PASSWORD = '" + TestDatabase.PASSWORD + "'",
                "CREATE USER " + user + " FOR LOGIN " + user);
        return db.connect(user);
    }

    @Test
    void onlyTheMappingIsOpenToEveryone() throws Exception {
        try (TestDatabase reader = reader(ID_AND_V, "NULL")) {
            assertThat(reader.value("SELECT MAX(start_lsn) FROM cdc.lsn_time_mapping"))
                    .isEqualTo(reader.value(MAX_LSN));
            reader.refuses(229, "SELECT * FROM cdc.change_tables");
            reader.refuses(229, "SELECT * FROM cdc.t_CT");
            reader.refuses(262, "SELECT * FROM sys.dm_cdc_log_scan_sessions");
            reader.refuses(22904, "EXEC sys.sp_cdc_help_jobs");
            reader.refuses(22902, "EXEC sys.sp_cdc_disable_db");
            reader.refuses(22981, "EXEC sys.sp_cdc_get_captured_columns 't'");

            db.run("GRANT VIEW DATABASE STATE TO " + user);
            assertThat(reader.rows("SELECT * FROM sys.dm_cdc_log_scan_sessions"))
                    .isNotEmpty();
        }
    }

    @Test
    void aGatingRoleGuardsTheFunctionsButNotTheChangeTable() throws Exception {
        try (TestDatabase reader = reader(ID_AND_V, "'gate'")) {
            db.run("GRANT SELECT ON t TO " + user, "GRANT SELECT ON SCHEMA::cdc TO " + user);
            assertThat(reader.rows("SELECT v FROM cdc.t_CT")).containsExactly("7");
            assertThat(reader.value(MIN_LSN)).isEqualTo("0x00000000000000000000");
            assertThat(reader.rows(HELP)).isEmpty();
            reader.refuses(229, function("all", "v", "all"));

            db.run("ALTER ROLE gate ADD MEMBER " + user);
            assertThat(reader.rows(HELP)).hasSize(1);
            assertThat(reader.rows(function("all", "v", "all"))).containsExactly("7");
        }
    }

    @Test
    void aMaskFollowsItsColumnIntoTheChangeTable() throws Exception {
        try (TestDatabase reader = reader("id int PRIMARY KEY, v int MASKED WITH (FUNCTION = 'default()')", "NULL")) {
            db.run("GRANT SELECT ON SCHEMA::cdc TO " + user);
            assertThat(reader.rows("SELECT id FROM cdc.t_CT")).containsExactly("1");
            reader.refuses(Errors.UNSUPPORTED, "SELECT v FROM cdc.t_CT");
            db.run("GRANT SELECT ON t TO " + user);
            reader.refuses(Errors.UNSUPPORTED, function("all", "v", "all"));

            db.run("GRANT UNMASK TO " + user);
            assertThat(reader.rows("SELECT v FROM cdc.t_CT")).containsExactly("7");
        }
    }
}
