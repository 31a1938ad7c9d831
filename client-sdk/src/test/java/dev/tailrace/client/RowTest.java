package dev.tailrace.client;

import static dev.tailrace.client.script.Script.batch;
import static dev.tailrace.client.script.Script.column;
import static dev.tailrace.client.script.Script.decimal;
import static dev.tailrace.client.script.Script.insert;
import static dev.tailrace.client.script.Script.integer;
import static dev.tailrace.client.script.Script.table;
import static dev.tailrace.client.script.Script.text;
import static dev.tailrace.client.script.Script.transaction;
import static dev.tailrace.v1.Operation.OPERATION_DELETE;
import static dev.tailrace.v1.Operation.OPERATION_UPDATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.tailrace.client.script.Script;
import dev.tailrace.contract.Ticks;
import dev.tailrace.v1.DateTimeOffset;
import dev.tailrace.v1.Value;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RowTest extends ScriptedTest {
    private Row row(dev.tailrace.v1.TableSchema schema, Value... values) throws InterruptedException {
        server.then(call -> call.begin()
                .schema(schema)
                .send(batch(transaction(1, insert(1, values))))
                .end());
        return readAll().get(0).row();
    }

    static Stream<Object[]> values() {
        LocalDateTime first = LocalDateTime.of(1, 1, 1, 0, 0, 0, 100);
        var offset = DateTimeOffset.newBuilder().setDateTime(Ticks.of(first)).setOffsetMinutes(-330);
        var variant = dev.tailrace.v1.Variant.newBuilder()
                .setType("time")
                .setScale(2)
                .setValue(Value.newBuilder().setTime(0));
        String digits = "-0.00000000000000000000000000000000000010";
        String uuid = "f0112233-4455-6677-8899-aabbccddeeff";
        return Stream.of(
                new Object[] {0, Value.newBuilder().setBoolean(false), false, "false"},
                new Object[] {0, Value.newBuilder().setInteger(0), 0L, "0"},
                new Object[] {0, Value.newBuilder().setInteger(Long.MIN_VALUE), Long.MIN_VALUE, "-9223372036854775808"},
                new Object[] {0, Value.newBuilder().setReal(-0.1f), -0.1f, "-0.1"},
                new Object[] {
                    0, Value.newBuilder().setDouble(-Double.MAX_VALUE), -Double.MAX_VALUE, "-1.7976931348623157E308"
                },
                new Object[] {38, Value.newBuilder().setDecimal(digits), new BigDecimal(digits), digits},
                new Object[] {0, Value.newBuilder().setText(""), "", ""},
                new Object[] {0, Value.newBuilder().setText("⛵🚤 "), "⛵🚤 ", "⛵🚤 "},
                new Object[] {0, Value.newBuilder().setUtf16(ByteString.fromHex("00D86100")), "\uD800a", "\uD800a"},
                new Object[] {0, Value.newBuilder().setBinary(ByteString.fromHex("00ff")), new byte[] {0, -1}, "0x00FF"
                },
                new Object[] {0, Value.newBuilder().setDate(-719_162), first.toLocalDate(), "0001-01-01"},
                new Object[] {
                    7,
                    Value.newBuilder().setTime(863_999_999_999L),
                    LocalTime.of(23, 59, 59, 999_999_900),
                    "23:59:59.9999999"
                },
                new Object[] {
                    3, Value.newBuilder().setDateTime(0), LocalDateTime.of(1970, 1, 1, 0, 0), "1970-01-01T00:00:00.000"
                },
                new Object[] {
                    7,
                    Value.newBuilder().setDateTimeOffset(offset),
                    first.atOffset(ZoneOffset.of("-05:30")),
                    "0001-01-01T00:00:00.0000001-05:30"
                },
                new Object[] {
                    0,
                    Value.newBuilder().setUuid(ByteString.fromHex(uuid.replace("-", ""))),
                    UUID.fromString(uuid),
                    uuid
                },
                new Object[] {
                    0,
                    Value.newBuilder().setVariant(variant),
                    new Variant("time", 0, 2, LocalTime.MIDNIGHT),
                    "00:00:00.00"
                });
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("values")
    void everyKindOfValueIsExact(int scale, Value.Builder value, Object expected, String text) throws Exception {
        Row row = row(table(column("V", "any").setScale(scale)), value.build());

        assertThat(row.get("V")).isEqualTo(expected);
        assertThat(row.format("V")).isEqualTo(text);
    }

    @Test
    void onlyNullReadsAsNull() throws Exception {
        Row row = row(
                table(column("A", "int"), column("B", "text"), column("C", "text")),
                Script.NULL,
                Script.UNAVAILABLE,
                Script.OMITTED);

        assertThat(Stream.of("A", "B", "C").map(row::presence))
                .containsExactly(Presence.NULL, Presence.UNAVAILABLE, Presence.OMITTED);
        assertThat(row.get("A", Integer.class)).isNull();
        assertThatThrownBy(() -> row.getInt("A"))
                .isInstanceOf(ColumnException.class)
                .hasMessageContaining("A of dbo.Boat is NULL");
        assertThatThrownBy(() -> row.getString("B")).hasMessageContaining("B of dbo.Boat is unavailable");
        assertThatThrownBy(() -> row.getString("C")).hasMessageContaining("C of dbo.Boat is omitted");
    }

    @Test
    void namesMatchInAnyCaseUnlessOnlyCaseTellsThemApart() throws Exception {
        Row row = row(
                table(column("Hull No", "int"), column("ab", "int"), column("AB", "int")),
                integer(1),
                integer(2),
                integer(3));

        assertThat(Stream.of("hull NO", "[Hull no]", "ab", "AB").map(row::getInt))
                .containsExactly(1, 1, 2, 3);
        assertThatThrownBy(() -> row.get("Ab")).hasMessageContaining("ambiguous");
        assertThatThrownBy(() -> row.get("Keel")).hasMessageContainingAll("Keel", "[Hull No, ab, AB]");
    }

    @Test
    void aGetterRefusesToLoseAnything() throws Exception {
        Row row = row(table(column("Big", "bigint"), column("Price", "money")), integer(1L << 31), decimal("10.5000"));

        assertThat(row.getDecimal("Big")).isEqualTo("2147483648");
        assertThatThrownBy(() -> row.getInt("Big"))
                .hasMessageContaining("Big of dbo.Boat is bigint")
                .hasMessageNotContaining("2147483648");
        assertThatThrownBy(() -> row.getLong("Price")).isInstanceOf(ColumnException.class);
        assertThatThrownBy(() -> row.getDouble("Price")).isInstanceOf(ColumnException.class);
    }

    @Test
    void aKeyIsInKeyOrderAndKeepsItsPartsApart() throws Exception {
        var schema = table(column("A", "money"), column("B", "nvarchar"), column("C", "int")).toBuilder()
                .clearKey()
                .addAllKey(List.of(1, 0, 2))
                .build();

        assertThat(row(schema, decimal("100.5000"), text("a|\\N"), Script.NULL).key())
                .isEqualTo("a\\|\\\\N|100.5|\\N");
    }

    @Test
    void aChangeKnowsItsImagesAndItsPlace() throws Exception {
        var update = Script.change(OPERATION_UPDATE, 1)
                .addAllAfter(List.of(integer(7), text("new")))
                .addChanged(1);
        var delete = Script.change(OPERATION_DELETE, 200).addAllBefore(List.of(integer(7), text("new")));
        server.then(
                call -> call.begin().send(batch(transaction(9, update, delete))).end());

        List<Change> changes = readAll();

        Update first = (Update) changes.get(0);
        assertThat(first.changed()).containsExactly("Name");
        assertThat(first.hasChanged("NAME")).isTrue();
        assertThat(first.before().presence("Name")).isEqualTo(Presence.OMITTED);
        assertThat(((Delete) changes.get(1)).before()).isEqualTo(first.after()).hasToString("dbo.Boat{Id=7, Name=new}");
        assertThat(changes).extracting(change -> change.position().text()).containsExactly("t1.9.1", "t1.9.200");
        assertThat(first.sequence()).isLessThan(changes.get(1).sequence());
        assertThat(first.transaction())
                .isEqualTo(new Transaction(
                        new Lsn(Script.lsn(9)), "0x00AB", Script.COMMITTED.minusSeconds(1), Script.COMMITTED));
    }

    @Test
    void anImageOfTheWrongLengthIsAnError() {
        assertThatThrownBy(() -> row(Script.BOAT, integer(1))).hasMessageStartingWith("PROTOCOL_ERROR");
    }

    record Boat(int hullNo, @ColumnName("Cost") BigDecimal price, Field<String> notes) {}

    record Narrow(short hullNo) {}

    record Missing(String keel) {}

    record Unwrapped(String notes) {}

    @Test
    void aRowBindsToARecordOrFailsByName() throws Exception {
        Row row = row(
                table(
                        column("HULL_NO", "int"),
                        column("Added", "int"),
                        column("Cost", "money").setPrecision(19).setScale(4),
                        column("Notes", "text")),
                integer(1),
                integer(2),
                decimal("3.0000"),
                Script.UNAVAILABLE);

        assertThat(row.as(Boat.class))
                .isEqualTo(new Boat(1, new BigDecimal("3.0000"), new Field<>(Presence.UNAVAILABLE, null)));
        assertThatThrownBy(() -> row.as(Narrow.class)).hasMessageContainingAll("HULL_NO", "short without loss");
        assertThatThrownBy(() -> row.as(Missing.class)).hasMessageContaining("keel of dbo.Boat does not exist");
        assertThatThrownBy(() -> row.as(Unwrapped.class)).hasMessageContaining("Notes of dbo.Boat is unavailable");
    }
}
