package dev.tailrace.service.position;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_INVALID_POSITION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.tailrace.service.catalog.Grants;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.selection.Selection;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;

class PositionFormatTest {
    private static final int[] EDGE_BYTES = {0x00, 0x01, 0x7F, 0x80, 0xFF};

    private final Random random = new Random(2027);

    @Test
    void everyPositionSurvivesItsToken() {
        for (int i = 0; i < 2_000; i++) {
            Position position = position();
            String token = PositionFormat.format(position);

            assertThat(token).matches("t1(\\.[A-Za-z0-9_-]+){3}");
            assertThat(PositionFormat.parse(" " + token + "\r\n")).isEqualTo(position);
        }
    }

    @Test
    void aRowsPartOverridesTheKeyOfItsPrefix() {
        Position.Copying copying = new Position.Copying(List.of(), List.of(5), key(), 1, 2, 3, 4);
        Position.Context context = new Position.Context(1, 2, roster(), copying);
        Key key = key();
        Lsn lsn = lsn();

        Position parsed = PositionFormat.parse(PositionFormat.prefix(context)
                + PositionFormat.transactionPart(lsn, 9)
                + new String(PositionFormat.placePart(key), StandardCharsets.US_ASCII));

        assertThat(parsed).isEqualTo(new Position(context.with(copying.at(key)), new Cursor(Coordinate.after(lsn), 9)));
    }

    /** Users store these, so this one must open in every later release. */
    @Test
    void aVersionOneTokenKeepsItsMeaning() {
        Coordinate at = new Coordinate(Lsn.parse("0x0000002D00000580001D"), 2, Lsn.parse("0x0000002D00000580001C"), 2);
        Position.Context context = new Position.Context(
                Selection.hash("main"),
                Selection.ofNames("main", List.of("Boat"), Grants.ALL).hash(),
                new Roster(Roster.Group.EMPTY.plus(581_577_110, "dbo.Boat"), Roster.Group.EMPTY, Lsn.ZERO),
                new Position.Following());

        assertThat(PositionFormat.format(new Position(context, new Cursor(at, 77, 581_577_110, 613_577_224))))
                .isEqualTo(
                        "t1.rYDlEIGQp5oAAAABCTXRNl7lzCgi8_DSqDeItN8UZIcVqTGrAADH6bU.AAAALQAABYAAHQAAAAAAAABNA6uh.AgAAAAIAAAAtAAAFgAAcAiKqKZYkknIIgmMD");
    }

    @Test
    void aDamagedTokenIsRefusedOrStillMeansTheSame() {
        for (int i = 0; i < 3_000; i++) {
            Position position = position();
            StringBuilder token = new StringBuilder(PositionFormat.format(position));
            int at = random.nextInt(token.length());
            switch (random.nextInt(3)) {
                case 0 -> token.setLength(at);
                case 1 -> token.deleteCharAt(at);
                default -> token.setCharAt(at, (char) ('-' + random.nextInt('z' - '-')));
            }
            try {
                assertThat(PositionFormat.parse(token.toString())).isEqualTo(position);
            } catch (TailraceException refused) {
                assertThat(refused.reason()).isEqualTo(ERROR_REASON_INVALID_POSITION);
            }
        }
    }

    @Test
    void arbitraryBytesAreAnInvalidPositionEvenUnderARightChecksum() {
        String[] parts = PositionFormat.format(position()).split("\\.", -1);
        for (int i = 0; i < 5_000; i++) {
            String text = new String(bytes(random.nextInt(60)), StandardCharsets.ISO_8859_1);
            String[] forged = parts.clone();
            forged[1 + random.nextInt(3)] = sealed(bytes(random.nextInt(17)));
            forged[1] = sealed(bytes(random.nextInt(20)));
            for (String token : List.of(text, "t1." + text, String.join(".", forged))) {
                assertThatThrownBy(() -> PositionFormat.parse(token))
                        .isInstanceOfSatisfying(
                                TailraceException.class,
                                refused -> assertThat(refused.reason()).isEqualTo(ERROR_REASON_INVALID_POSITION));
            }
        }
    }

    @Test
    void aLaterFormatIsNamed() {
        assertThatThrownBy(() -> PositionFormat.parse("t2.a.b.c")).hasMessageContaining("needs a newer Tailrace");
    }

    @Test
    void sequencesSortAsCoordinatesAndLsnsAsUnsignedBytes() {
        for (int i = 0; i < 5_000; i++) {
            Coordinate one = cursor().at();
            Coordinate other = cursor().at();
            if (random.nextBoolean()) {
                other = new Coordinate(one.lsn(), other.command(), other.seqval(), other.operation());
            }

            assertThat(Integer.signum(one.compareTo(other)))
                    .isEqualTo(Integer.signum(Arrays.compareUnsigned(one.sequence(), other.sequence())));
            assertThat(Coordinate.ofSequence(one.sequence())).isEqualTo(one);
            assertThat(Lsn.parse(one.lsn().toString())).isEqualTo(one.lsn());
        }
    }

    @Test
    void theNextLsnCarries() {
        Lsn full = Lsn.parse("0x000000FFFFFFFFFFFFFF");

        assertThat(full.next()).hasToString("0x00000100000000000000");
        assertThat(full.next().previous()).isEqualTo(full);
    }

    private Position position() {
        Position.Task task = switch (random.nextInt(3)) {
            case 0 -> new Position.Following();
            case 1 -> new Position.Netting(cursor(), cursor(), Digest.of(random.nextInt()));
            default ->
                new Position.Copying(
                        ids(), ids(), key(), random.nextInt(), random.nextLong(), random.nextLong(), random.nextLong());
        };
        return new Position(new Position.Context(random.nextInt(), random.nextInt(), roster(), task), cursor());
    }

    private Roster roster() {
        return random.nextBoolean()
                ? new Roster(group(), Roster.Group.EMPTY, Lsn.ZERO)
                : new Roster(group(), group(), lsn());
    }

    private Roster.Group group() {
        return Roster.Group.EMPTY.plus(random.nextInt(), "t" + random.nextInt());
    }

    private Cursor cursor() {
        return switch (random.nextInt(4)) {
            case 0 -> new Cursor(Coordinate.before(lsn()), random.nextLong());
            case 1 -> new Cursor(Coordinate.after(lsn()), random.nextLong());
            default ->
                new Cursor(
                        new Coordinate(
                                lsn(),
                                random.nextBoolean() ? random.nextInt(3) - 1 : random.nextInt(Integer.MAX_VALUE),
                                lsn(),
                                1 + random.nextInt(4)),
                        random.nextLong(),
                        random.nextInt(),
                        random.nextInt());
        };
    }

    private Lsn lsn() {
        byte[] bytes = new byte[Lsn.BYTES];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) EDGE_BYTES[random.nextInt(EDGE_BYTES.length)];
        }
        return Lsn.of(bytes);
    }

    private List<Integer> ids() {
        return random.ints(random.nextInt(40)).boxed().toList();
    }

    private Key key() {
        return new Key(Stream.generate(() -> ByteString.copyFrom(bytes(random.nextInt(100))))
                .limit(random.nextInt(4))
                .toList());
    }

    private byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    private static String sealed(byte[] payload) {
        CRC32C crc = new CRC32C();
        crc.update(payload);
        byte[] bytes = ByteBuffer.allocate(payload.length + 3)
                .put(payload)
                .put((byte) (crc.getValue() >> 16))
                .putChar((char) crc.getValue())
                .array();
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }
}
