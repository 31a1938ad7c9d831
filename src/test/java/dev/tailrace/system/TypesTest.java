package dev.tailrace.system;

import static dev.tailrace.system.harness.Changes.ids;
import static dev.tailrace.system.harness.Changes.range;
import static dev.tailrace.system.harness.Changes.replay;
import static dev.tailrace.system.harness.Database.ID_AND_V;
import static dev.tailrace.system.harness.Database.literal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.client.Change;
import dev.tailrace.client.Lsn;
import dev.tailrace.client.Presence;
import dev.tailrace.client.Row;
import dev.tailrace.client.Start;
import dev.tailrace.client.Update;
import dev.tailrace.system.harness.SandboxOnly;
import dev.tailrace.system.harness.SystemTest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Every type arrives exactly, and the same from the stream and from a snapshot. */
class TypesTest extends SystemTest {
    private static final String DIGITS = "9".repeat(38);

    /** A value as T-SQL writes it, and as {@link Row#format} must. */
    private record Sample(String type, String sql, String expected) {}

    private final List<Sample> samples = new ArrayList<>();

    @Test
    void numbersAreExactAtTheirLimits() {
        add("bit", "1", "true");
        add("bit", "0", "false");
        plain("tinyint", "0", "255");
        plain("smallint", "-32768", "32767");
        plain("int", "-2147483648", "2147483647");
        plain("bigint", "-9223372036854775808", "9223372036854775807");
        plain("decimal(38, 0)", DIGITS, "-" + DIGITS);
        plain("decimal(38, 10)", "1234567890123456789012345678.9012345678", "0.0000000000");
        plain("numeric(38, 38)", "0." + DIGITS, "-0." + "0".repeat(37) + "1");
        plain("money", "922337203685477.5807", "-922337203685477.5808", "0.0001");
        plain("smallmoney", "1.2301", "-0.0001", "214748.3647", "-214748.3648");
        add("real", "3.4028234E38", Float.toString(Float.MAX_VALUE));
        add("real", "0.1", "0.1");
        add("float", "-1.7976931348623157E308", Double.toString(-Double.MAX_VALUE));
        add("float", "2.2250738585072014E-308", Double.toString(Double.MIN_NORMAL));
        assertExact();
    }

    @Test
    void timesAreExactAtTheirLimitsAndNeverShifted() {
        quoted("date", "0001-01-01", "1582-10-10", "9999-12-31");
        quoted("time(7)", "00:00:00.0000000", "10:23:45.6789012", "23:59:59.9999999");
        quoted("time(0)", "23:59:59");
        quoted("smalldatetime", "1900-01-01T00:00:00", "2079-06-06T23:59:00");
        quoted("datetime", "1753-01-01T00:00:00.003", "2027-01-02T15:04:05.007", "9999-12-31T23:59:59.997");
        quoted("datetime2(7)", "0001-01-01T00:00:00.0000001", "9999-12-31T23:59:59.9999999");
        // The service's own zone skips this hour.
        quoted("datetime2(2)", "2027-09-26T03:00:00.10");
        quoted("datetimeoffset(7)", "0001-01-01T00:00:00.0000000-14:00", "9999-12-31T23:59:59.9999999+14:00");
        quoted("datetimeoffset(3)", "2027-01-02T00:04:05.123+05:45", "2027-01-02T23:59:59.999-00:30");
        assertExact();
    }

    @Test
    void textKeepsItsPaddingEmojiAndLoneSurrogates() {
        add("char(5)", "'é'", "é    ");
        add("nchar(4)", "N'ж'", "ж   ");
        add("varchar(10)", "0x80818D9D", "€\u0081\u008D\u009D");
        add("nvarchar(10)", "CAST(0x610000D86200 AS nvarchar(10))", "a\uD800b");
        add("nvarchar(max)", "CAST(0x00DC0000 AS nvarchar(10))", "\uDC00\0");
        add("sysname NULL", "N'alias'", "alias");
        quoted("varchar(8000)", "", "é".repeat(8_000));
        quoted("varchar(max)", "", "it's\r\n€ ");
        quoted("text", "Größe");
        quoted("nvarchar(4000)", "", "😀".repeat(2_000));
        quoted("nvarchar(max)", "👩‍👩‍👧 日本語");
        quoted("ntext", "😀 عربى");
        quoted("xml", "<a b=\"1\">ж&amp;😀</a>");
        assertExact();
    }

    /** Microsoft documents that CDC itself can corrupt such columns when the database has another collation. */
    @Test
    @SandboxOnly
    void textUnderNonLatinCollationsIsDecodedByItsCodePage() {
        quoted("varchar(20) COLLATE Cyrillic_General_CI_AS", "Привет");
        quoted("char(4) COLLATE Greek_CI_AS", "Ωμέγ");
        quoted("varchar(max) COLLATE Japanese_CI_AS", "日本語ｶﾅ");
        quoted("text COLLATE Chinese_PRC_CI_AS", "汉字");
        quoted("varchar(20) COLLATE Latin1_General_100_CI_AS_SC_UTF8", "😀ж");
        assertExact();
    }

    @Test
    void binaryAndOtherTypesKeepTheirBytes() {
        db.run("CREATE TYPE dbo.Amount FROM smallmoney");
        add("binary(4)", "0xFF80", "0xFF800000");
        plain("varbinary(8000)", "0x", "0x" + "00FF".repeat(4_000));
        plain("varbinary(max)", "0x", "0x0080FF00");
        plain("image", "0x00FF");
        quoted("uniqueidentifier", "00112233-4455-6677-8899-aabbccddeeff");
        plain("hierarchyid", "0x6AC0");
        plain("geometry", "0x00000000010C000000000000F03F0000000000000040");
        plain("geography", "0xE6100000010C000000000000F03F0000000000000040");
        plain("dbo.Amount", "1.2301");
        plain("int SPARSE", "7");
        assertExact();
    }

    @Test
    void aVariantKeepsItsBaseTypeAndEveryDigit() {
        variant("bit", "1", "true");
        variant("bigint", "-9223372036854775807", "-9223372036854775807");
        variant("decimal(38, 10)", "-0.0000000001", "-0.0000000001");
        variant("money", "922337203685477.5807", "922337203685477.5807");
        variant("smallmoney", "1.2301", "1.2301");
        variant("real", "0.1", "0.1");
        variant("float", "1.2345678901234567E0", "1.2345678901234567");
        variant("varchar(10)", "'é '", "é ");
        variant("nvarchar(10)", "N'😀'", "😀");
        variant("varbinary(4)", "0x00FF", "0x00FF");
        Map.of(
                        "uniqueidentifier", "00112233-4455-6677-8899-aabbccddeeff",
                        "date", "0001-01-01",
                        "time(7)", "10:23:45.6789012",
                        "smalldatetime", "2079-06-06T23:59:00",
                        "datetime", "2027-01-02T15:04:05.997",
                        "datetime2(7)", "9999-12-31T23:59:59.9999999",
                        "datetimeoffset(7)", "2027-01-02T15:04:05.1234567-03:30")
                .forEach((type, text) -> variant(type, literal(text), text));

        Row row = assertExact();

        for (int i = 0; i < samples.size(); i++) {
            assertThat(samples.get(i).sql())
                    .containsPattern(" AS " + row.getVariant("c" + i).type() + "\\W");
        }
    }

    @Test
    void aRowVersionIsItsEightBytes() {
        db.track("t", ID_AND_V + ", version rowversion");
        db.capture("INSERT t (id, v) VALUES (1, 0)", "UPDATE t SET v = 1");
        List<List<String>> table = db.rows("SELECT id, v, version FROM t");

        assertThat(replay(read(earliest()))).isEqualTo(table);
        assertThat(replay(copy(from(Start.snapshot())).changes())).isEqualTo(table);
    }

    @Test
    void aTableCanBeAsWideAsCdcAllows() {
        // With the id and CDC's own six, the change table has SQL Server's 1,024 columns.
        range(1, 1_017).forEach(n -> plain(n % 10 == 0 ? "varbinary(max)" : "int", n % 10 == 0 ? "0x01" : "" + n));
        assertExact();

        Lsn before = db.capture();
        db.capture("UPDATE t SET c0 = 0, c1016 = 0 WHERE id = 2");

        assertThat(((Update) read(after(before)).get(0)).changed()).containsExactly("c0", "c1016");
    }

    /** Puts the samples into one row, and NULLs into another. Returns the first as it was streamed. */
    private Row assertExact() {
        db.track(
                "t",
                IntStream.range(0, samples.size())
                        .mapToObj(i -> ", c" + i + " " + samples.get(i).type())
                        .collect(Collectors.joining("", "id int PRIMARY KEY", "")));
        db.capture(
                samples.stream().map(Sample::sql).collect(Collectors.joining(", ", "INSERT t VALUES (1, ", ")")),
                "INSERT t (id) VALUES (2)");

        List<Change> streamed = read(earliest());
        for (List<Change> rows : List.of(streamed, copy(from(Start.snapshot())).changes())) {
            assertThat(ids(rows)).containsExactly(1, 2);
            assertThat(range(0, samples.size() - 1)).allSatisfy(i -> {
                assertThat(rows.get(0).row().format("c" + i))
                        .as("%s of %s", rows.get(0).operation(), samples.get(i).type())
                        .isEqualTo(samples.get(i).expected());
                assertThat(rows.get(1).row().presence("c" + i)).isEqualTo(Presence.NULL);
            });
        }
        return streamed.get(0).row();
    }

    private void add(String type, String sql, String expected) {
        samples.add(new Sample(type, sql, expected));
    }

    private void plain(String type, String... texts) {
        List.of(texts).forEach(text -> add(type, text, text));
    }

    private void quoted(String type, String... texts) {
        List.of(texts).forEach(text -> add(type, literal(text), text));
    }

    private void variant(String type, String sql, String expected) {
        add("sql_variant", "CAST(%s AS %s)".formatted(sql, type), expected);
    }
}
