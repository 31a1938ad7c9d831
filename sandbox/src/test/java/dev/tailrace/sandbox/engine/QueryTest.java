package dev.tailrace.sandbox.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.sandbox.api.TypedValue;
import dev.tailrace.sandbox.types.Types;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryTest {
    private static final Engine ENGINE = Client.engine();
    private static final Client SA = Client.of(ENGINE, "sa", "shop").run("""
            CREATE TABLE t (id int PRIMARY KEY, g varchar(5), v int);
            INSERT t VALUES (1, 'a', 10), (2, 'A ', NULL), (3, 'b', 30);
            CREATE TABLE k (a int, b int, c int);
            CREATE UNIQUE CLUSTERED INDEX abc ON k (a, b, c);
            WITH n (i) AS (SELECT * FROM (VALUES (NULL), (1), (2), (3)) v (i)) INSERT k SELECT * FROM n x, n y, n z;
            CREATE TABLE heap (a int, b int, c int);
            INSERT heap SELECT * FROM k""");

    @AfterAll
    static void stop() {
        ENGINE.close();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            CAST(N'aé' + NCHAR(55357) AS varbinary(max)) => 0x6100E9003DD8
            CAST(0x61003604 AS nvarchar(5)), CAST(258 AS binary(3)), CAST(0x01 AS binary(2)) => aж,0x000102,0x0100
            CAST(N'жé' AS varchar(5)), CAST(N'ж' COLLATE Cyrillic_General_CI_AS AS varchar(5)) => ?é,ж
            CAST(CAST(CAST(0x8081 AS varchar(2)) AS nvarchar(2)) AS binary(4)), CAST(CAST(NCHAR(157) AS char(1)) AS binary(1)) => 0xAC208100,0x9D
            DATALENGTH(CAST(N'é😀' COLLATE Latin1_General_100_CI_AS_SC_UTF8 AS varchar(5))), CAST(N'😀' AS varchar(5)) => 2,??
            CAST(CAST('00112233-4455-6677-8899-AABBCCDDEEFF' AS uniqueidentifier) AS binary(16)) => 0x33221100554477668899AABBCCDDEEFF
            CAST(CAST(0x6AC0 AS hierarchyid) AS varbinary(max)), CAST(CAST('<a/>' AS xml) AS nvarchar(max)) => 0x6AC0,<a/>
            DATALENGTH(CAST(N'日本' COLLATE Japanese_CI_AS AS varchar(3))), DATALENGTH(N'ab ') => 2,6
            '[' + CAST('a' AS char(3)) + ']', LEN('a  '), SUBSTRING(0x010203, 2, 5) => [a  ],1,0x0203
            CAST(1.9 AS int), CAST(1.005 AS decimal(4,2)), 7 / 2, 1.0 / 3 => 1,1.01,3,0.333333333333
            CAST(CAST(1.2301 AS smallmoney) AS decimal(10,4)), -9223372036854775808 => 1.2301,-9223372036854775808
            CAST('2020-01-01 23:59:59.999' AS datetime), CAST('20200101 0:00:00.005' AS datetime) => 2020-01-02T00:00,2020-01-01T00:00:00.007
            CAST(CAST('2020-01-01 00:00:00.003' AS datetime) AS datetime2) => 2020-01-01T00:00:00.003333300
            CONVERT(varchar(40), CAST('0001-02-03T04:05:06.789-07:30' AS datetimeoffset(2)), 121) => 0001-02-03 04:05:06.79 -07:30
            CONVERT(varchar(30), 1e-1, 3), CONVERT(varchar(9), 0x0A, 1), CONVERT(binary(1), '0B', 2) => 1.0000000000000001e-001,0x0A,0x0B
            DATEDIFF(day, '2020-01-01 23:00', '2020-01-02 01:00'), DATEADD(month, 1, '2020-01-31') => 1,2020-02-29T00:00
            TODATETIMEOFFSET(CAST('2020-01-01' AS datetime), -90), CURRENT_TIMEZONE_ID() => 2020-01-01T00:00-01:30,W. Europe Standard Time
            SQL_VARIANT_PROPERTY(CAST(1.50 AS sql_variant), 'Scale'), CAST(CAST(1.50 AS sql_variant) AS money) => 2,1.5000
            SUBSTRING(HASHBYTES('SHA2_256', 'abc'), 1, 4), CONCAT('a', NULL, 1), QUOTENAME('a]') => 0xBA7816BF,a1,[a]]]
            DATALENGTH(REPLICATE('x', 9000)), DATALENGTH(REPLICATE(CAST('x' AS varchar(max)), 9000)) => 8000,9000
            IIF('a' = 'A ', 1, 0), IIF(NULL = NULL, 1, 0), IIF(0x7F < 0x80, 1, 0), IIF('ab' LIKE '[a-c]_', 1, 0) => 1,0,1,1
            JSON_VALUE('{"a":[1],"b c":{"d":1.50}}', '$."b c".d'), JSON_VALUE('{"a":[1]}', '$.a'), JSON_VALUE('{"a":"x"}', '$.A') => 1.50,null,null
            IIF('a-c' < 'ab', 1, 0), IIF(N'a-c' < N'ab', 1, 0) => 1,0
            g, COUNT(*), SUM(v) FROM t GROUP BY g ORDER BY 2 DESC => a,2,10;b,1,30
            MAX(id), MIN(v) FROM t WHERE id > 5 => null,null
            (SELECT MAX(a) FROM k), (SELECT MIN(a) FROM k), (SELECT MAX(b) FROM k WHERE a = 2 AND b < 3) => 3,1,2
            x.id, y.id FROM t x LEFT JOIN t y ON y.v = x.v AND y.id > 1 ORDER BY x.id DESC => 3,3;2,null;1,null
            TOP (2) id, LAG(v) OVER (ORDER BY id), ROW_NUMBER() OVER (PARTITION BY g ORDER BY id DESC) FROM t ORDER BY id => 1,null,2;2,10,1
            id FROM t WHERE id NOT IN (SELECT v / 10 FROM t) UNION ALL SELECT 9 => 9
            g FROM t UNION SELECT NULL ORDER BY 1 => null;a;b
            id, n FROM t OUTER APPLY (SELECT TOP 1 id FROM t u WHERE u.id > t.id ORDER BY id) x (n) => 1,2;2,3;3,null
            nope FROM t => error 207
            * FROM nope => error 208
            g, v FROM t GROUP BY g => error 8120
            1 +* 2 => error 102
            @nope => error 137
            2147483647 + 1 => error 8115
            CAST('x' AS int) => error 245
            * FROM t FULL JOIN k ON 1 = 1 => error 40517
            """)
    void answersAsSqlServerDoes(String select, String expected) {
        assertThat(SA.ask("SELECT " + select)).isEqualTo(expected);
    }

    @Test
    void anIndexFindsWhatAScanFinds() {
        Random random = new Random(7);
        for (int i = 0; i < 500; i++) {
            String direction = random.nextBoolean() ? "" : " DESC";
            String query = "SELECT TOP 9 * FROM %s WHERE " + condition(random, 3) + " ORDER BY a" + direction + ", b"
                    + direction + ", c" + direction;
            assertThat(SA.ask(query.formatted("k")))
                    .as(query)
                    .doesNotContain("error")
                    .isEqualTo(SA.ask(query.formatted("heap")));
        }
    }

    private static String condition(Random random, int depth) {
        if (depth > 0 && random.nextInt(4) > 0) {
            String joint = random.nextInt(3) == 0 ? " OR " : " AND ";
            return "(" + condition(random, depth - 1) + joint + condition(random, depth - 1) + ")";
        }
        String[] tests = {" = %d", " = %d", " > %d", " >= %d", " < %d", " <= %d", " IS NULL"};
        return "aabc".charAt(random.nextInt(4)) + tests[random.nextInt(tests.length)].formatted(random.nextInt(4));
    }

    /** The division fails on any row that is read needlessly. */
    @Test
    void theBranchesOfAnOrBoundTheRead() {
        String read = "SELECT COUNT(*) FROM k WHERE 1 / (%s - 1) >= 0 AND %s";
        assertThat(SA.ask(read.formatted("a", "((a = 2 AND b > 2) OR a > 2)"))).isEqualTo("20");
        assertThat(SA.ask(read.formatted("b", "a = 2 AND (b > 2 OR (b = 2 AND c > 1))")))
                .isEqualTo("6");
        assertThat(SA.ask(read.formatted("a", "(b = 2 OR a > 2)"))).isEqualTo("error 8134");
    }

    @Test
    void parametersDriveHundredsOfBranches() {
        String probe = IntStream.rangeClosed(1, 250)
                .mapToObj(i ->
                        "SELECT %d WHERE SUBSTRING(@p1, %<d, 1) = 0x01 AND EXISTS (SELECT * FROM t WHERE id >= @p2)"
                                .formatted(i))
                .collect(Collectors.joining(" UNION ALL "));
        TypedValue mask = new TypedValue(Types.BYTES, new byte[] {0, 1, 0, 1});
        String declared = "@p1 varbinary(8000), @p2 bigint";
        assertThat(SA.ask(probe, declared, mask, new TypedValue(Types.INT, 3))).isEqualTo("2;4");
        assertThat(SA.ask(probe, declared, mask, new TypedValue(Types.INT, 4))).isEmpty();
    }
}
