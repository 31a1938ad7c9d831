package dev.tailrace.sandbox.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.api.TypedValue;
import dev.tailrace.sandbox.types.Types;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class StatementTest {
    private static final String ALL = "SELECT * FROM t ORDER BY id";

    private final Engine engine = Client.engine();
    private final Client sa =
            connect("sa").run("CREATE TABLE t (id int PRIMARY KEY, v int); INSERT t VALUES (1, 10), (2, 20)");

    private Client connect(String login) {
        return Client.of(engine, login, "shop");
    }

    @AfterEach
    void stop() {
        engine.close();
    }

    @Test
    void keysNeedBeUniqueOnlyWhenAStatementEnds() {
        assertThat(sa.ask("UPDATE t SET id = id + 1;" + ALL)).isEqualTo("2,10;3,20");
        assertThat(sa.ask("INSERT t VALUES (9, 0), (3, 0)")).isEqualTo("error 2627");
        assertThat(sa.ask("CREATE UNIQUE INDEX u ON t (v); UPDATE t SET v = 30 - v;" + ALL))
                .isEqualTo("2,20;3,10");
        assertThat(sa.ask("UPDATE t SET v = 1")).isEqualTo("error 2601");
    }

    @Test
    void mergeInsertsUpdatesAndDeletes() {
        assertThat(sa.ask("""
                MERGE t AS d USING (VALUES (2, 21), (3, 30)) s (id, v) ON d.id = s.id
                WHEN MATCHED THEN UPDATE SET v = s.v
                WHEN NOT MATCHED THEN INSERT (id, v) VALUES (id, v)
                WHEN NOT MATCHED BY SOURCE THEN DELETE
                OUTPUT deleted.v, inserted.v;""")).isEqualTo("20,21;null,30;10,null");
        assertThat(sa.ask("DELETE TOP (1) x FROM t x JOIN t y ON y.id <= x.id;" + ALL))
                .isEqualTo("3,30");
    }

    @Test
    void columnsFillThemselvesAndRefuseWhatDoesNotFit() {
        sa.run("CREATE SCHEMA [a.b]", "CREATE TYPE code FROM char(3) NOT NULL", """
                CREATE TABLE [a.b].[ж ]] "x] (id int IDENTITY(5, 2), [select] code DEFAULT 'd', twice AS id * 2,
                    r rowversion, n int CHECK (n > 0))""");
        String table = "[a.b].[ж ]] \"x]";
        assertThat(sa.ask("INSERT " + table + " (n) VALUES (1), (NULL); SELECT id, [select], twice FROM " + table))
                .isEqualTo("5,d  ,10;7,d  ,14");
        assertThat(sa.ask("UPDATE " + table + " SET n = 2 OUTPUT IIF(inserted.r > deleted.r, 1, 0)"))
                .isEqualTo("1;1");
        assertThat(List.of("[select] = 'long'", "[select] = NULL", "n = 0", "twice = 1", "id = 1").stream()
                        .map(change -> sa.ask("UPDATE " + table + " SET " + change)))
                .containsExactly("error 2628", "error 515", "error 547", "error 271", "error 8102");
    }

    @Test
    void theCatalogFollowsAlterations() {
        String modified = "SELECT modify_date FROM sys.objects WHERE name IN ('t', 'u')";
        String before = sa.ask(modified);
        sa.run("ALTER TABLE t DROP COLUMN v", "ALTER TABLE t ADD v int NOT NULL DEFAULT 7, s sysname NULL");
        sa.run("ALTER TABLE t ALTER COLUMN v decimal(5, 1)", "EXEC sp_rename 't.v', 'w', 'COLUMN'", "sp_rename t, u");
        assertThat(sa.ask("SELECT id, w, s FROM u")).isEqualTo("1,7.0,null;2,7.0,null");
        assertThat(sa.ask("""
                SELECT name, column_id, TYPE_NAME(system_type_id), TYPE_NAME(user_type_id), max_length
                FROM sys.columns WHERE object_id = OBJECT_ID('dbo.U')""")).isEqualTo("id,1,int,int,4;w,3,decimal,decimal,5;s,4,nvarchar,sysname,256");
        assertThat(sa.ask(modified)).isNotEqualTo(before).isNotEmpty();
        assertThat(sa.ask("SELECT index_id, rows FROM sys.partitions")).isEqualTo("1,2");
    }

    @Test
    void aColumnThatOthersDependOnStaysAsItIs() {
        sa.run("ALTER TABLE t ADD twice AS v * 2, code varchar(5)", "CREATE INDEX i ON t (code)");
        assertThat(sa.ask("sp_rename 't.v', 'w', 'COLUMN'")).isEqualTo("error 15336");
        assertThat(sa.ask("ALTER TABLE t ALTER COLUMN id bigint NOT NULL")).isEqualTo("error 5074");
        assertThat(sa.ask("ALTER TABLE t ALTER COLUMN code varchar(4)")).isEqualTo("error 5074");
        assertThat(sa.ask("ALTER TABLE t DROP COLUMN code")).isEqualTo("error 5074");
        assertThat(sa.ask("ALTER TABLE t ALTER COLUMN code varchar(6); SELECT twice FROM t"))
                .isEqualTo("20;40");
    }

    @Test
    void aTableHasAtMost1024Columns() {
        String columns =
                IntStream.range(0, 1024).mapToObj(i -> "c" + i + " int").collect(Collectors.joining(","));
        assertThat(sa.ask("CREATE TABLE w (" + columns + "); INSERT w (c1023) VALUES (4); SELECT c1023 FROM w"))
                .isEqualTo("4");
        assertThat(sa.ask("ALTER TABLE w ADD more int")).isEqualTo("error 1702");
    }

    @Test
    void aRollbackUndoesRowsAndDefinitions() {
        sa.run(
                "BEGIN TRAN; DELETE t WHERE id = 1; SAVE TRAN s; INSERT t VALUES (3, 3); ALTER TABLE t ADD x int; ROLLBACK TRAN s");
        assertThat(sa.ask(ALL)).isEqualTo("2,20");
        assertThat(sa.ask("DROP TABLE t; ROLLBACK;" + ALL)).isEqualTo("1,10;2,20");
    }

    @Test
    void batchesLoopBranchAndCatch() {
        assertThat(sa.ask("""
                DECLARE @i int = 0, @sum int
                WHILE 1 = 1 BEGIN
                    SET @i += 1
                    IF @i > 3 BREAK
                    BEGIN TRY INSERT t VALUES (@i, 1) END TRY BEGIN CATCH SELECT ERROR_NUMBER() END CATCH
                END
                EXEC sp_executesql N'SELECT @s = SUM(v) FROM t', N'@s int OUTPUT', @s = @sum OUTPUT
                SELECT @sum""")).isEqualTo("2627;2627;31");
    }

    @Test
    void setOptionsEndWithAParameterizedBatch() {
        assertThat(sa.ask(
                        "SET TEXTSIZE 4; SELECT CAST('abc' AS nvarchar(max)), @p",
                        "@p int",
                        new TypedValue(Types.INT, 1)))
                .isEqualTo("ab,1");
        assertThat(sa.ask("SELECT CAST('abc' AS nvarchar(max))")).isEqualTo("abc");
        assertThat(sa.ask("SET IMPLICIT_TRANSACTIONS ON; SELECT @@TRANCOUNT; DELETE t; SELECT @@TRANCOUNT"))
                .isEqualTo("0;1");
    }

    @Test
    void anOpenTransactionHidesItsRowsAndHoldsItsLocks() {
        Client other = connect("sa").run("SET LOCK_TIMEOUT 0");
        sa.run("BEGIN TRAN; UPDATE t SET v = 0 WHERE id = 1");
        assertThat(other.ask(ALL)).isEqualTo("1,10;2,20");
        assertThat(other.ask("DELETE t")).isEqualTo("error 1222");
        assertThat(other.ask("ALTER TABLE t ADD x int")).isEqualTo("error 1222");
        sa.run("SELECT TOP 0 * FROM t WITH (TABLOCKX)");
        assertThat(other.ask(ALL)).isEqualTo("error 1222");
        assertThat(other.ask("KILL " + sa.session().id() + ";" + ALL)).isEqualTo("1,10;2,20");
        assertThat(sa.ask("SELECT 1")).isEqualTo("error 596");
    }

    @Test
    void concurrentUpdatesAreNotLost() {
        IntStream.range(0, 4)
                .mapToObj(i -> CompletableFuture.runAsync(
                        () -> connect("sa")
                                .run("DECLARE @i int = 0 WHILE @i < 300 BEGIN UPDATE t SET v += 1 SET @i += 1 END"),
                        task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
        assertThat(sa.ask(ALL)).isEqualTo("1,1210;2,1220");
    }

    @Test
    void aCommitAppearsInAllItsTablesAtOnce() {
        sa.run("CREATE TABLE head (n int PRIMARY KEY); CREATE TABLE body (n int, i int, PRIMARY KEY (n, i))");
        sa.run("INSERT head VALUES (0); INSERT body SELECT 0, id FROM t");
        var writer = CompletableFuture.runAsync(() -> sa.run("""
                DECLARE @n int = 1
                WHILE @n <= 3000 BEGIN
                    BEGIN TRAN INSERT head VALUES (@n) INSERT body SELECT @n, id FROM t COMMIT
                    IF @n % 500 = 0 CREATE INDEX i ON body (i) ELSE IF @n % 500 = 9 DROP INDEX IF EXISTS i ON body
                    SET @n += 1
                END"""));
        Client reader = connect("sa");
        do {
            assertThat(reader.ask("DECLARE @n int = (SELECT MAX(n) FROM head) SELECT COUNT(*) FROM body WHERE n = @n"))
                    .isEqualTo("2");
        } while (!writer.isDone());
        writer.join();
    }

    @Test
    void aDeadlockHasOneVictim() {
        Client other = connect("sa");
        for (int round = 0; round < 300; round++) {
            other.run("BEGIN TRAN; UPDATE t SET v = 0 WHERE id = 2");
            sa.run("BEGIN TRAN; UPDATE t SET v = 0 WHERE id = 1");
            var first = CompletableFuture.supplyAsync(() -> sa.ask("DELETE t WHERE id = 2"));
            assertThat(List.of(other.ask("DELETE t WHERE id = 1"), first.join()))
                    .containsExactlyInAnyOrder("", "error 1205");
            List.of(sa, other).forEach(client -> client.run("IF @@TRANCOUNT > 0 ROLLBACK"));
        }
    }

    @Test
    void aCycleThroughARowAndATableIsADeadlock() {
        sa.run("CREATE TABLE u (id int)");
        Client other = connect("sa").run("BEGIN TRAN; ALTER TABLE u ADD w int");
        sa.run("BEGIN TRAN; UPDATE t SET v = 0 WHERE id = 1");
        var first = CompletableFuture.supplyAsync(() -> sa.ask("DELETE u"));
        assertThat(List.of(other.ask("DELETE t WHERE id = 1"), first.join()))
                .containsExactlyInAnyOrder("", "error 1205");
    }

    @Test
    void aUserSeesOnlyWhatWasGranted() {
        sa.run("CREATE LOGIN reader WITH PASSWORD = 'secret'");
        assertThatThrownBy(() -> connect("reader"))
                .isInstanceOfSatisfying(
                        SqlError.class, e -> assertThat(e.number()).isEqualTo(4060));
        sa.run("CREATE USER reader; CREATE ROLE r; ALTER ROLE r ADD MEMBER reader");
        Client reader = connect("reader");
        String visible =
                "SELECT COUNT(*), HAS_PERMS_BY_NAME('dbo.t', 'OBJECT', 'SELECT'), IS_MEMBER('r') FROM sys.columns";
        assertThat(List.of(reader.ask(ALL), reader.ask(visible))).containsExactly("error 229", "0,0,1");
        sa.run("GRANT SELECT ON SCHEMA::dbo TO r");
        assertThat(List.of(reader.ask(ALL), reader.ask(visible))).containsExactly("1,10;2,20", "2,1,1");
        assertThat(reader.ask("DELETE t")).isEqualTo("error 229");
        sa.run("ALTER TABLE t ALTER COLUMN v ADD MASKED WITH (FUNCTION = 'default()')");
        assertThat(reader.ask(ALL)).isEqualTo("error 40517");
        sa.run("GRANT UNMASK TO reader");
        assertThat(reader.ask(ALL)).isEqualTo("1,10;2,20");
        sa.run("DENY SELECT ON t TO reader");
        assertThat(reader.ask(ALL)).isEqualTo("error 229");
    }

    @Test
    void aRestoreRewindsEverythingOnANewFork() {
        Client master = Client.of(engine, "sa", "master").run("BACKUP DATABASE shop TO DISK = 'x'");
        String fork = "SELECT recovery_fork_guid FROM sys.database_recovery_status WHERE database_id = DB_ID('shop')";
        String before = master.ask(fork);
        sa.run("DELETE t; CREATE TABLE later (id int)");
        master.run("RESTORE DATABASE shop FROM DISK = 'x' WITH REPLACE");
        assertThat(sa.ask(ALL)).isEqualTo("error 596");
        assertThat(master.ask("SELECT * FROM shop.dbo.t; SELECT name FROM shop.sys.tables"))
                .isEqualTo("1,10;2,20;t");
        assertThat(master.ask(fork)).isNotEqualTo(before).hasSize(36);
        assertThat(master.ask("DROP DATABASE shop; SELECT DB_ID('shop')")).isEqualTo("null");
    }

    @Test
    void theClockAndFailuresCanBeOrdered() {
        sa.run(
                "EXEC sandbox.set_clock '2030-07-01 10:00'",
                "EXEC sandbox.fail_next @application = 'te', @error = 40613, @count = 2");
        String hour = "SELECT DATEPART(hour, GETDATE()), DATEPART(tzoffset, SYSDATETIMEOFFSET())";
        assertThat(List.of(sa.ask(hour), sa.ask(hour), sa.ask(hour)))
                .containsExactly("error 40613", "error 40613", "12,120");
    }

    @Test
    void aFailureCanBeOrderedForALaterRequestWithSomeText() {
        sa.run("EXEC sandbox.fail_next 'te', 1205, @containing = 'SELECT 7', @skip = 1");
        assertThat(List.of(sa.ask("SELECT 7"), sa.ask("SELECT 8"), sa.ask("SELECT 7"), sa.ask("SELECT 7")))
                .containsExactly("7", "8", "error 1205", "7");
    }
}
