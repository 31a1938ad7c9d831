package dev.tailrace.sandbox.cdc;

import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;

abstract class DatabasePerTest {
    static final String ID_AND_V = "id int PRIMARY KEY, v int";
    static final String MAX_LSN = "SELECT sys.fn_cdc_get_max_lsn()";
    static final String MIN_LSN = "SELECT sys.fn_cdc_get_min_lsn('t')";

    final TestDatabase db = new TestDatabase();

    @AfterEach
    void disconnect() throws SQLException {
        db.close();
    }

    /** A query of one of the change functions over everything that instance {@code t} holds. */
    static String function(String kind, String columns, String option) {
        return """
                DECLARE @from binary(10) = sys.fn_cdc_get_min_lsn('t'), @to binary(10) = sys.fn_cdc_get_max_lsn();
                SELECT %s FROM cdc.fn_cdc_get_%s_changes_t(@from, @to, '%s')""".formatted(columns, kind, option);
    }
}
