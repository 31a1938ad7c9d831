package dev.tailrace.service.view;

import com.google.common.base.CharMatcher;
import com.google.common.hash.Hashing;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import dev.tailrace.contract.Ticks;
import dev.tailrace.service.encoding.EncodedChange;
import dev.tailrace.v1.Change;
import dev.tailrace.v1.DateTimeOffset;
import dev.tailrace.v1.Value;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The hash that puts a key into a partition. Keys that SQL Server's usual collations hold equal hash alike, and so does a
 * number whatever its type. Stored positions depend on it, so it must never change.
 */
final class KeyHash {
    private static final Pattern MARKS = Pattern.compile("\\p{M}+");

    private KeyHash() {}

    /** Decodes only the key's values. */
    static int partition(EncodedChange change, int count) {
        List<Integer> key = change.instance().shape().key();
        Value[] values = new Value[key.size()];
        int width = change.instance().columns().size();
        try {
            CodedInputStream in = change.bytes().newCodedInput();
            // Both images have the same key, so the first one does.
            for (int column = 0, found = 0; found < values.length && column < width; ) {
                int tag = in.readTag();
                int field = WireFormat.getTagFieldNumber(tag);
                boolean isValue = field == Change.BEFORE_FIELD_NUMBER || field == Change.AFTER_FIELD_NUMBER;
                int place = isValue ? key.indexOf(column++) : -1;
                if (place >= 0) {
                    values[place] = Value.parseFrom(in.readByteArray());
                    found++;
                } else {
                    in.skipField(tag);
                }
            }
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return partition(Arrays.asList(values), count);
    }

    static int partition(List<Value> key, int count) {
        String canonical = key.stream().map(KeyHash::canonical).collect(Collectors.joining("\0"));
        return Integer.remainderUnsigned(
                Hashing.murmur3_32_fixed()
                        .hashString(canonical, StandardCharsets.UTF_8)
                        .asInt(),
                count);
    }

    private static String canonical(Value value) {
        return switch (value.getKindCase()) {
            case BOOLEAN -> value.getBoolean() ? "1" : "0";
            case INTEGER -> Long.toString(value.getInteger());
            case DECIMAL -> plain(new BigDecimal(value.getDecimal()));
            case REAL -> plain(new BigDecimal(value.getReal()));
            case DOUBLE -> plain(new BigDecimal(value.getDouble()));
            case TEXT -> fold(value.getText());
            case UTF16 -> fold(value.getUtf16().toString(StandardCharsets.UTF_16LE));
            case BINARY ->
                CharMatcher.is('0')
                        .trimTrailingFrom(
                                HexFormat.of().formatHex(value.getBinary().toByteArray()));
            case UUID -> HexFormat.of().formatHex(value.getUuid().toByteArray());
            case DATE ->
                Long.toString(Ticks.of(LocalDate.ofEpochDay(value.getDate()).atStartOfDay()));
            case TIME -> Long.toString(value.getTime());
            case DATE_TIME -> Long.toString(value.getDateTime());
            case DATE_TIME_OFFSET -> {
                DateTimeOffset time = value.getDateTimeOffset();
                yield Long.toString(
                        Ticks.of(Ticks.toDateTime(time.getDateTime()).minusMinutes(time.getOffsetMinutes())));
            }
            case ABSENT, VARIANT, FRAGMENTED, KIND_NOT_SET -> "";
        };
    }

    private static String plain(BigDecimal number) {
        return number.stripTrailingZeros().toPlainString();
    }

    private static String fold(String text) {
        String bare =
                MARKS.matcher(Normalizer.normalize(text, Normalizer.Form.NFKD)).replaceAll("");
        return CharMatcher.is(' ')
                .trimTrailingFrom(bare.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT));
    }
}
