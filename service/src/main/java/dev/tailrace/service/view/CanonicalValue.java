package dev.tailrace.service.view;

import com.google.common.base.CharMatcher;
import dev.tailrace.contract.Ticks;
import dev.tailrace.v1.DateTimeOffset;
import dev.tailrace.v1.Value;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * One text for all the values that compare equal, and for a number whatever its type. Stored positions and the archive
 * depend on it, so it must never change.
 */
public final class CanonicalValue {
    private static final Pattern MARKS = Pattern.compile("\\p{M}+");

    private CanonicalValue() {}

    /** The collation's name says whether case and accents count. Trailing spaces never do. */
    public static String of(Value value, String collation) {
        return switch (value.getKindCase()) {
            case BOOLEAN -> value.getBoolean() ? "1" : "0";
            case INTEGER -> Long.toString(value.getInteger());
            case DECIMAL -> plain(new BigDecimal(value.getDecimal()));
            case REAL -> plain(new BigDecimal(value.getReal()));
            case DOUBLE -> plain(new BigDecimal(value.getDouble()));
            case TEXT -> fold(value.getText(), collation);
            case UTF16 -> fold(value.getUtf16().toString(StandardCharsets.UTF_16LE), collation);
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

    private static String fold(String text, String collation) {
        String bare = collation.contains("_AI")
                ? MARKS.matcher(Normalizer.normalize(text, Normalizer.Form.NFKD))
                        .replaceAll("")
                : text;
        return CharMatcher.is(' ')
                .trimTrailingFrom(
                        collation.contains("_CI")
                                ? bare.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT)
                                : bare);
    }
}
