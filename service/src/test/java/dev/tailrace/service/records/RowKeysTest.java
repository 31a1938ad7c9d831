package dev.tailrace.service.records;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.v1.Column;
import dev.tailrace.v1.KeyPart;
import dev.tailrace.v1.TableSchema;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowKeysTest {
    private static final RowKeys KEYS =
            new RowKeys("shop", "dbo.Boat", 1, "dbo_Boat", List.of("Latin1_General_CI_AS", ""));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int              | 7                       | ' +007 '                    | 70
            bit              | 1                       | TRUE                        | false
            decimal          | 10.50                   | 10.5                        | 105
            float            | 1500                    | 1.5e3                       | 15
            nvarchar         | café                    | 'CAFÉ  '                    | cafe
            binary           | 0xCAFE                  | cafe00                      | 0x00CAFE
            date             | 2027-01-02              | 2027/01/02                  | 2027-02-01
            time             | 15:04:00.000            | 15:04                       | 15:04:00.0000001
            datetime2        | 2027-01-02T00:00:00     | 2027-01-02                  | 2027-01-02 00:01
            datetimeoffset   | 2027-01-02T14:04:05Z    | 2027-01-02 15:04:05 +01:00  | 2027-01-02T15:04:05 Z
            uniqueidentifier | 00112233-4455-6677-8899-aabbccddeeff | {00112233-4455-6677-8899-AABBCCDDEEFF} | 33221100-4455-6677-8899-aabbccddeeff
            """)
    void spellingsOfOneValueAreOneKey(String type, String value, String same, String other) {
        assertThat(hash(type, same)).isEqualTo(hash(type, value)).isNotEqualTo(hash(type, other));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int              | 1,000
            bigint           | 99999999999999999999
            decimal          | 1e999999
            real             | 1e99
            float            | NaN
            date             | 02/01/2027
            datetimeoffset   | 2027-01-02 15:04
            uniqueidentifier | 1234
            """)
    void aValueOfAnotherTypeIsRefused(String type, String value) {
        assertThatThrownBy(() -> hash(type, value))
                .isInstanceOf(TailraceException.class)
                .hasMessageContaining("k0 is not a valid " + type);
    }

    @Test
    void eachColumnOfTheKeyIsNeededOnceAndKeptApart() {
        TableSchema schema = schema("varchar", "varchar");

        assertThat(KEYS.hash(schema, List.of(part("[K1]", "c"), part("k0", "ab"))))
                .isEqualTo(KEYS.hash(schema, List.of(part("k0", "ab"), part("k1", "c"))))
                .isNotEqualTo(KEYS.hash(schema, List.of(part("k0", "a"), part("k1", "bc"))));
        for (List<KeyPart> wrong : List.of(
                List.of(part("k0", "a")),
                List.of(part("k0", "a"), part("k0", "b")),
                List.of(part("", "a"), part("k1", "b")))) {
            assertThatThrownBy(() -> KEYS.hash(schema, wrong)).hasMessageContaining("The key of dbo.Boat is k0, k1");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "Turkish_CI_AS, sıla, SILA, sila",
        "Turkish_100_CI_AI, sila, SİLA, SILA",
        "Azeri_Latin_100_CI_AS, sila, SİLA, sıla",
        "Latin1_General_CI_AS, sila, SILA, sıla",
        "Turkish_100_CI_AI, şu, ŞU, su",
        "SQL_Latin1_General_CP1_CI_AS, maße, MAßE, masse",
        "Latin1_General_CI_AI, $ı é, $ı E, $i e"
    })
    void theDottedAndTheDotlessIAreDifferentKeys(String collation, String value, String same, String other) {
        RowKeys keys = new RowKeys("shop", "dbo.Boat", 1, "dbo_Boat", List.of(collation));
        TableSchema schema = schema("nvarchar");

        assertThat(keys.hash(schema, List.of(part("", value))))
                .isEqualTo(keys.hash(schema, List.of(part("", same))))
                .isNotEqualTo(keys.hash(schema, List.of(part("", other))));
    }

    @Test
    void storedHashesStayValid() {
        assertThat(HexFormat.of().formatHex(hash("int", "1").toByteArray()))
                .isEqualTo("bce137ceda9b60dbdff5416dfc67893d");
    }

    private static ByteString hash(String type, String value) {
        return KEYS.hash(schema(type), List.of(part("", value)));
    }

    private static TableSchema schema(String... types) {
        TableSchema.Builder schema = TableSchema.newBuilder();
        for (int i = 0; i < types.length; i++) {
            schema.addKey(i).addColumns(Column.newBuilder().setName("k" + i).setType(types[i]));
        }
        return schema.build();
    }

    private static KeyPart part(String column, String value) {
        return KeyPart.newBuilder().setColumn(column).setValue(value).build();
    }
}
