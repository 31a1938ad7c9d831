package dev.tailrace.bench.tally;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ChecksumTest {
    private static final LocalDateTime TIME = LocalDateTime.of(1970, 1, 1, 0, 0, 1, 2_000);

    private static long hash(Image image, Object... row) {
        return image.hash(row.length, column -> row[column]);
    }

    @Test
    void theClassThatAReaderChoosesForAValueMakesNoDifference() {
        assertThat(hash(Image.READ, (short) 7, 8, TIME)).isEqualTo(hash(Image.READ, 7L, 8L, 1_000_002L));
    }

    @Test
    void anotherValueColumnOrOperationChangesTheHash() {
        BigDecimal price = new BigDecimal("1.50");

        assertThat(List.of(
                        hash(Image.INSERTED, 0, 1, price, "é", TIME),
                        hash(Image.READ, 0, 1, price, "é", TIME),
                        hash(Image.INSERTED, 1, 0, price, "é", TIME),
                        hash(Image.INSERTED, null, 1, price, "é", TIME),
                        hash(Image.INSERTED, 0, 1, new BigDecimal("15.0"), "é", TIME),
                        hash(Image.INSERTED, 0, 1, price, "e", TIME),
                        hash(Image.INSERTED, 0, 1, price, "é", TIME.plusNanos(1_000))))
                .doesNotHaveDuplicates();
    }

    @Test
    void aDuplicateDoesNotMakeUpForALostEvent() {
        Sum written = sum(1, 2, 3);

        sum(3, -1, 1, 2).verify(written, "a reader that saw a marker");
        assertThatThrownBy(() -> sum(2, 2, 2).verify(written, "the peer")).hasMessageContaining("the peer received 3");
        assertThatThrownBy(() -> sum(1, 2).verify(written, "the peer")).hasMessageContaining("received 2");
    }

    private static Sum sum(long... ids) {
        Tally tally = new Tally(1);
        LongStream.of(ids).forEach(id -> tally.add(id, hash(Image.INSERTED, id)));
        return Receipt.parse(tally.take().format()).sum();
    }
}
