package dev.tailrace.demo;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** The demo's database: boats that are listed, marked down, sold and scrapped. It is all ordinary T-SQL. */
final class Marina implements AutoCloseable {
    static final String DATABASE = "marina";
    static final String READER = "tailrace";

    private static final List<String> NAMES = List.of("Kingfisher", "Sea Swallow", "Petrel", "Albatross", "Sandpiper");

    private final Connection connection;
    private int steps;

    Marina(int port, String password) throws SQLException {
        connection = DriverManager.getConnection(
                "jdbc:sqlserver://127.0.0.1:" + port + ";trustServerCertificate=true", "sa", password);
        run(
                "CREATE DATABASE " + DATABASE,
                "CREATE LOGIN " + READER + " WITH PASSWORD = '" + password + "'",
                "USE " + DATABASE,
                "CREATE TABLE dbo.Boat (Id int PRIMARY KEY, Name nvarchar(50) NOT NULL, Price money NOT NULL, Sold bit NOT NULL)",
                "CREATE TABLE dbo.Sale (Id int IDENTITY PRIMARY KEY, BoatId int NOT NULL, SoldAt datetime2(3) NOT NULL)",
                "EXEC sys.sp_cdc_enable_db",
                "EXEC sys.sp_cdc_enable_table @source_schema = 'dbo', @source_name = 'Boat', @role_name = NULL",
                "EXEC sys.sp_cdc_enable_table @source_schema = 'dbo', @source_name = 'Sale', @role_name = NULL",
                "EXEC sys.sp_cdc_change_job @job_type = 'capture', @pollinginterval = 1",
                "EXEC sys.sp_cdc_stop_job",
                "EXEC sys.sp_cdc_start_job",
                "CREATE USER " + READER + " FOR LOGIN " + READER,
                "GRANT SELECT ON SCHEMA::dbo TO " + READER,
                "GRANT SELECT ON SCHEMA::cdc TO " + READER,
                "GRANT VIEW DATABASE STATE TO " + READER);
    }

    /** Commits the next transaction. */
    void step() throws SQLException {
        int id = steps / 3 + 1;
        switch (steps++ % 3) {
            case 0 ->
                run("INSERT INTO dbo.Boat VALUES (" + id + ", N'" + NAMES.get(id % NAMES.size()) + "', "
                        + (9_000 + id * 1_250 % 7_000) + ", 0)");
            case 1 -> run("UPDATE dbo.Boat SET Price = Price - 499.5 WHERE Id = " + id);
            default ->
                run(
                        id % 2 == 0
                                ? "DELETE FROM dbo.Boat WHERE Id = " + id
                                : "BEGIN TRANSACTION; UPDATE dbo.Boat SET Sold = 1 WHERE Id = " + id
                                        + "; INSERT INTO dbo.Sale (BoatId, SoldAt) VALUES (" + id
                                        + ", SYSUTCDATETIME()); COMMIT");
        }
    }

    private void run(String... batches) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String batch : batches) {
                statement.execute(batch);
            }
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
