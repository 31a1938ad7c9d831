package dev.tailrace.service.records;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.tailrace.contract.Ticks;
import dev.tailrace.service.catalog.ColumnType;
import dev.tailrace.service.encoding.Messages;
import dev.tailrace.v1.Absent;
import dev.tailrace.v1.Column;
import dev.tailrace.v1.DateTimeOffset;
import dev.tailrace.v1.TableSchema;
import dev.tailrace.v1.Value;
import dev.tailrace.v1.Variant;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ImageJsonTest {
    private static final long LAST_TICK = Ticks.of(LocalDateTime.parse("9999-12-31T23:59:59.9999999"));
    private static final long FIRST_TICK = Ticks.of(LocalDateTime.parse("0001-01-01T00:00"));
    private static final String AWKWARD = "\"\\\n\0 é{}:,'\u2028";

    private final Random random = new Random(8);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "bit",
                "bigint",
                "decimal",
                "real",
                "float",
                "nvarchar",
                "varbinary",
                "date",
                "time",
                "datetime2",
                "datetimeoffset",
                "uniqueidentifier"
            })
    void everyValueComesBackExactly(String type) {
        TableSchema schema = TableSchema.newBuilder()
                .addColumns(Column.newBuilder().setName(AWKWARD).setType(type))
                .addColumns(Column.newBuilder().setName("value").setType("sql_variant"))
                .addColumns(Column.newBuilder().setName("type").setType(type))
                .build();
        List<Absent> absences = List.of(Absent.ABSENT_NULL, Absent.ABSENT_UNAVAILABLE, Absent.ABSENT_OMITTED);
        for (int round = 0; round < 500; round++) {
            Variant.Builder variant = Variant.newBuilder()
                    .setType(type)
                    .setPrecision(random.nextInt(39))
                    .setScale(random.nextInt(8))
                    .setValue(any(type));
            List<Value> image = new ArrayList<>(
                    List.of(any(type), Value.newBuilder().setVariant(variant).build(), any(type)));
            image.set(random.nextInt(3), Messages.absent(absences.get(round % 3)));

            assertThat(ImageJson.read(schema, new ImageJson.Writer(schema).image(image, List.of(0, 1, 2))))
                    .isEqualTo(image);
        }
        assertThat(ImageJson.readNames(schema, new ImageJson.Writer(schema).names(List.of(0, 2))))
                .containsExactly(0, 2);
    }

    private Value any(String type) {
        Value.Builder value = Value.newBuilder();
        long ticks = random.nextLong(FIRST_TICK, LAST_TICK + 1);
        return (switch (ColumnType.Kind.of(type)) {
                    case BOOLEAN -> value.setBoolean(random.nextBoolean());
                    case INTEGER -> value.setInteger(random.nextLong() >> random.nextInt(64));
                    case DECIMAL ->
                        value.setDecimal(new BigDecimal(
                                        new BigInteger(random.nextInt(126), random).subtract(BigInteger.TEN),
                                        random.nextInt(39))
                                .toPlainString());
                    // Without the exponent's lowest bit, a number is finite.
                    case REAL -> value.setReal(Float.intBitsToFloat(random.nextInt() & ~(1 << 23)));
                    case DOUBLE -> value.setDouble(Double.longBitsToDouble(random.nextLong() & ~(1L << 52)));
                    case TEXT ->
                        random.nextInt(4) == 0
                                ? value.setUtf16(bytes(2))
                                : value.setText(AWKWARD.substring(random.nextInt(AWKWARD.length() + 1)));
                    case BINARY -> value.setBinary(bytes(random.nextInt(4)));
                    case DATE ->
                        value.setDate(
                                (int) Ticks.toDateTime(ticks).toLocalDate().toEpochDay());
                    case TIME -> value.setTime(Ticks.of(Ticks.toDateTime(ticks).toLocalTime()));
                    case DATE_TIME -> value.setDateTime(ticks);
                    case DATE_TIME_OFFSET ->
                        value.setDateTimeOffset(DateTimeOffset.newBuilder()
                                .setDateTime(ticks)
                                .setOffsetMinutes(30 * random.nextInt(-28, 29)));
                    case UUID -> value.setUuid(bytes(16));
                    case VARIANT, UNKNOWN -> throw new IllegalArgumentException(type);
                })
                .build();
    }

    private ByteString bytes(int count) {
        byte[] bytes = new byte[count];
        random.nextBytes(bytes);
        return ByteString.copyFrom(bytes);
    }
}
