package dev.tailrace.sandbox.tds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** FreeTDS and python-tds, which share no code with the Java drivers, against the whole sandbox. */
@Tag("external")
class OtherDriversTest {
    private static final String PASSWORD = "Other-t3st";
    private static Sandbox sandbox;

    @TempDir
    Path folder;

    @BeforeAll
    static void start() throws IOException {
        sandbox = Sandbox.builder(PASSWORD).start();
    }

    @AfterAll
    static void stop() {
        sandbox.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"off", "request", "require"})
    void freeTdsReadsChanges(String encryption) throws Exception {
        Path settings = Files.writeString(folder.resolve("freetds.conf"), """
                [sandbox]
                host = 127.0.0.1
                port = %d
                tds version = 7.4
                client charset = UTF-8
                encryption = %s
                """.formatted(sandbox.port(), encryption));
        String script = """
                CREATE DATABASE [%1$s]
                go
                USE [%1$s]
                go
                EXEC sys.sp_cdc_enable_db
                CREATE TABLE t (id int PRIMARY KEY, n nvarchar(max), m money, v sql_variant, old text, x xml)
                EXEC sys.sp_cdc_enable_table 'dbo', 't', @role_name = NULL
                EXEC sys.sp_cdc_stop_job
                go
                INSERT t VALUES (1, N'Ω', 1.2301, CAST(2.5 AS decimal(3,1)), 'é', '<a/>')
                EXEC sys.sp_cdc_scan
                SELECT __$operation, id, n, m, v, old, x FROM cdc.dbo_t_CT
                go
                """.formatted(encryption);

        assertThat(run(
                        script,
                        Map.of("FREETDSCONF", settings.toString(), "LC_ALL", "C.UTF-8"),
                        "tsql",
                        "-S",
                        "sandbox",
                        "-U",
                        "sa",
                        "-P",
                        PASSWORD,
                        "-o",
                        "qh"))
                .contains("2\t1\tΩ\t1.2301\t2.5\té\t<a/>");
    }

    @Test
    void pythonTdsRoundTripsParametersInsideItsOwnTransactions() throws Exception {
        String script = """
                import datetime as dt, decimal, pytds, sys, uuid
                values = [True, -2**63, decimal.Decimal('-1.2301'), 0.1, 'Ω' * 9000, uuid.uuid4(), dt.date(1, 1, 1),
                          dt.time(1, 2, 3, 456789), dt.datetime(2024, 2, 29, 1, 2, 3, 456789)]
                with pytds.connect('127.0.0.1', port=int(sys.argv[1]), user='sa', password=sys.argv[2], database='tempdb') as connection:
                    cursor = connection.cursor()
                    for value in values:
                        assert cursor.execute_scalar('SELECT %s', (value,)) == value, value
                        if len(str(value)) < 4000:
                            assert cursor.execute_scalar('SELECT CAST(%s AS sql_variant)', (value,)) == value, value
                    cursor.execute('CREATE TABLE t (id int)')
                    cursor.execute('INSERT t VALUES (1)')
                    connection.commit()
                    cursor.execute('INSERT t VALUES (2)')
                    connection.rollback()
                    cursor.execute('SELECT id FROM t')
                    print([row[0] for row in cursor.fetchall()])
                """;

        assertThat(run(script, Map.of(), "/usr/bin/python3", "-", Integer.toString(sandbox.port()), PASSWORD))
                .isEqualToIgnoringWhitespace("[1]");
    }

    private String run(String input, Map<String, String> environment, String... command) throws Exception {
        Path output = folder.resolve("output");
        var builder = new ProcessBuilder(command)
                .redirectInput(Files.writeString(folder.resolve("input"), input).toFile())
                .redirectOutput(output.toFile())
                .redirectErrorStream(true);
        builder.environment().putAll(environment);
        Process process = builder.start();
        try {
            assertThat(process.waitFor(60, TimeUnit.SECONDS))
                    .as("%s ended", command[0])
                    .isTrue();
        } finally {
            process.destroy();
        }
        return Files.readString(output);
    }
}
