package dev.tailrace.sandbox.odbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.sandbox.Sandbox;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;

class MetadataTest {
    @Test
    void microsoftsDriverDescribesTables() throws Exception {
        try (Sandbox sandbox = Sandbox.builder("secret").start();
                var connection = DriverManager.getConnection(
                        "jdbc:sqlserver://127.0.0.1:" + sandbox.port() + ";encrypt=false", "sa", "secret");
                var statement = connection.createStatement()) {
            statement.execute("CREATE DATABASE shop");
            statement.execute("""
                    USE shop
                    CREATE TABLE a_b (id int IDENTITY, code nvarchar(9), price decimal(9, 2) DEFAULT 1.5, PRIMARY KEY (code, id))
                    CREATE TABLE axb (at datetime2(3) NOT NULL CONSTRAINT once UNIQUE)""");
            connection.setAutoCommit(false);
            DatabaseMetaData metadata = connection.getMetaData();

            assertThat(read(metadata.getTables("shop", null, "%", new String[] {"VIEW", "TABLE"}), 1, 2, 3, 4))
                    .containsExactly("shop dbo a_b TABLE", "shop dbo axb TABLE");
            assertThat(read(metadata.getColumns("shop", "dbo", "a\\_b", null), 4, 5, 6, 7, 9, 11, 13, 17, 23))
                    .containsExactly(
                            "id 4 int identity 10 0 0 null 1 YES",
                            "code -9 nvarchar 9 null 0 null 2 NO",
                            "price 3 decimal 9 2 1 ((1.5)) 3 NO");
            assertThat(read(metadata.getPrimaryKeys("shop", "dbo", "a_b"), 4, 5))
                    .containsExactly("code 1", "id 2");
            assertThat(read(metadata.getIndexInfo("shop", "dbo", "axb", true, true), 6, 8, 9))
                    .containsExactly("once 1 at");
        }
    }

    private static List<String> read(ResultSet results, int... columns) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (results) {
            while (results.next()) {
                StringJoiner row = new StringJoiner(" ");
                for (int column : columns) {
                    row.add(results.getString(column));
                }
                rows.add(row.toString());
            }
        }
        return rows;
    }
}
