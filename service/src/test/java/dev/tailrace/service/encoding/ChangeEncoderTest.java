package dev.tailrace.service.encoding;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.tailrace.contract.Ticks;
import dev.tailrace.service.capture.ChangeRow;
import dev.tailrace.service.catalog.Instances;
import dev.tailrace.service.position.Coordinate;
import dev.tailrace.service.position.Cursor;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.v1.Absent;
import dev.tailrace.v1.Change;
import dev.tailrace.v1.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class ChangeEncoderTest {
    private static final Lsn LSN = Lsn.parse("0x0000002D000005880003");
    private static final Envelope ENVELOPE = Envelope.ofReads(new Cursor(Coordinate.after(LSN), 1));
    private static final Value NULL = Messages.absent(Absent.ABSENT_NULL);
    private static final Value UNAVAILABLE = Messages.absent(Absent.ABSENT_UNAVAILABLE);

    private final Random random = new Random(4);

    @Test
    void aMaskIsOneBigEndianNumber() {
        assertThat(IntStream.range(0, 12).filter(i -> ChangeEncoder.isSet(new byte[] {0x09, 0x01}, i)))
                .containsExactly(0, 8, 11);
        for (int i = 0; i < 500; i++) {
            byte[] mask = bytes(1 + random.nextInt(128));
            int column = random.nextInt(8 * mask.length);

            assertThat(ChangeEncoder.isSet(mask, column)).isEqualTo(new BigInteger(1, mask).testBit(column));
        }
    }

    @Test
    void valuesAreWrittenAsProtobufItselfWouldWriteThem() {
        ChangeEncoder encoder = new ChangeEncoder(Instances.of(
                "a bigint",
                "b decimal",
                "c float",
                "d real",
                "e nvarchar",
                "f varbinary",
                "g datetime2",
                "h date",
                "i time",
                "j bit"));
        for (int i = 0; i < 1_000; i++) {
            long integer = random.nextLong() >> random.nextInt(64);
            BigDecimal decimal = new BigDecimal(new BigInteger(bytes(1 + random.nextInt(15))), 4);
            double number = Double.longBitsToDouble(random.nextLong());
            float real = random.nextFloat() - 0.5f;
            String text = random.ints(random.nextInt(700), 0, 0x20000)
                    .filter(point -> Character.getType(point) != Character.SURROGATE)
                    .mapToObj(Character::toString)
                    .collect(Collectors.joining());
            byte[] binary = bytes(random.nextInt(300));
            long ticks = random.nextLong(-621_355_968_000_000_000L, 2_534_023_008_000_000_000L);
            LocalDateTime time = Ticks.toDateTime(ticks);
            boolean bit = random.nextBoolean();

            Change change = encoder.insert(
                            ENVELOPE,
                            row(
                                    2,
                                    0xFF,
                                    integer,
                                    decimal,
                                    number,
                                    real,
                                    utf16(text),
                                    binary,
                                    time,
                                    time.toLocalDate(),
                                    time.toLocalTime(),
                                    bit))
                    .decode();

            assertThat(change.getAfterList())
                    .containsExactly(
                            Value.newBuilder().setInteger(integer).build(),
                            Value.newBuilder()
                                    .setDecimal(decimal.toPlainString())
                                    .build(),
                            Value.newBuilder().setDouble(number).build(),
                            Value.newBuilder().setReal(real).build(),
                            Value.newBuilder().setText(text).build(),
                            Value.newBuilder()
                                    .setBinary(ByteString.copyFrom(binary))
                                    .build(),
                            Value.newBuilder().setDateTime(ticks).build(),
                            Value.newBuilder()
                                    .setDate((int) Math.floorDiv(ticks, 864_000_000_000L))
                                    .build(),
                            Value.newBuilder()
                                    .setTime(Math.floorMod(ticks, 864_000_000_000L))
                                    .build(),
                            Value.newBuilder().setBoolean(bit).build());
        }
    }

    @Test
    void halfASurrogatePairAndTheNoncharactersAreKept() {
        ChangeEncoder encoder = new ChangeEncoder(Instances.of("a nvarchar", "b nvarchar", "c nvarchar"));
        byte[] broken = {0x3D, (byte) 0xD8, 'x', 0};
        byte[] cut = {'x', 0, 0x3D, (byte) 0xD8};

        List<Value> values = encoder.insert(ENVELOPE, row(2, 7, broken, cut, utf16("\uFEFF\uFFFE\uFFFD")))
                .decode()
                .getAfterList();

        assertThat(values.get(0).getUtf16().toByteArray()).isEqualTo(broken);
        assertThat(values.get(1).getUtf16().toByteArray()).isEqualTo(cut);
        assertThat(values.get(2).getText()).isEqualTo("\uFEFF\uFFFE\uFFFD");
    }

    @Test
    void aNullInABeforeRowIsReadForWhatItMeans() {
        ChangeEncoder encoder = new ChangeEncoder(
                Instances.of("id int", "kept nvarchar(max)", "set nvarchar(max)", "old ntext", "sum int computed"));
        Value text = Value.newBuilder().setText("x").build();

        Change change = encoder.update(
                        ENVELOPE,
                        row(3, 0b100, 1, null, null, null, null),
                        row(4, 0b100, 1, utf16("x"), utf16("x"), utf16("x"), null))
                .decode();

        assertThat(change.getBeforeList()).endsWith(text, NULL, UNAVAILABLE, UNAVAILABLE);
        assertThat(change.getAfterList()).endsWith(text, text, text, UNAVAILABLE);
        assertThat(change.getChangedList()).containsExactly(2);
    }

    private byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    private static byte[] utf16(String text) {
        return text.getBytes(StandardCharsets.UTF_16LE);
    }

    private static ChangeRow row(int operation, int mask, @Nullable Object... values) {
        return new ChangeRow() {
            @Override
            public Coordinate at() {
                return new Coordinate(LSN, 1, LSN.previous(), operation);
            }

            @Override
            public byte[] mask() {
                return new byte[] {(byte) mask};
            }

            @Override
            public @Nullable Object value(int column) {
                return values[column];
            }
        };
    }
}
