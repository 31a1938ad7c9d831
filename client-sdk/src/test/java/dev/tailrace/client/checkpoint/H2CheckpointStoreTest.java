package dev.tailrace.client.checkpoint;

import java.net.URL;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcDataSource;

class H2CheckpointStoreTest extends JdbcStoreContract {
    private static final String URL = "jdbc:h2:mem:checkpoints";

    @Override
    Connection connect() throws SQLException {
        return DriverManager.getConnection(URL);
    }

    @Override
    DataSource dataSource(String schema) {
        JdbcDataSource source = new JdbcDataSource();
        source.setURL(URL + ";SCHEMA=" + schema);
        return source;
    }
}
