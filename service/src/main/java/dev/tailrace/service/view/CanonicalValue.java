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
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * One text for all the values that compare equal, and for a number whatever its type. Stored positions and the archive
 * depend on it, so it must never change.
 */
public final class CanonicalValue {
    private static final Pattern MARKS = Pattern.compile("\\p{M}+");
    private static final Pattern PLAIN_ACCENT_BLIND =
            Pattern.compile("(SQL_Latin1_General_CP1|Latin1_General)_(\\d+_)?C[IS]_AI.*");
    private static final Pattern TURKISH_COLLATION = Pattern.compile("Turkish|Azeri|CP1254");
    private static final Locale TURKISH = Locale.forLanguageTag("tr");

    private CanonicalValue() {}

    /** Tells rows apart. The collation's name says whether case and accents count. Trailing spaces never do. */
    public static String of(Value value, String collation) {
        return of(value, text -> foldWarily(text, collation));
    }

    /** Alike for values that any usual collation holds equal, and for some that none does. */
    static String coarse(Value value) {
        return of(value, CanonicalValue::foldCoarsely);
    }

    private static String of(Value value, UnaryOperator<String> fold) {
        return switch (value.getKindCase()) {
            case BOOLEAN -> value.getBoolean() ? "1" : "0";
            case INTEGER -> Long.toString(value.getInteger());
            case DECIMAL -> plain(new BigDecimal(value.getDecimal()));
            case REAL -> plain(new BigDecimal(value.getReal()));
            case DOUBLE -> plain(new BigDecimal(value.getDouble()));
            case TEXT -> trim(fold.apply(value.getText()));
            case UTF16 -> trim(fold.apply(value.getUtf16().toString(StandardCharsets.UTF_16LE)));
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

    private static String trim(String text) {
        return CharMatcher.is(' ').trimTrailingFrom(text);
    }

    /**
     * Errs towards keeping keys apart, since an erasure cannot be undone: which marks make another letter depends on the
     * language, and a round trip through upper case would make i of ı, and ss of ß.
     */
    private static String foldWarily(String text, String collation) {
        String bare = PLAIN_ACCENT_BLIND.matcher(collation).matches()
                ? MARKS.matcher(Normalizer.normalize(text, Normalizer.Form.NFD)).replaceAll("")
                : text;
        return collation.contains("_CI")
                ? bare.toLowerCase(TURKISH_COLLATION.matcher(collation).find() ? TURKISH : Locale.ROOT)
                : bare;
    }

    private static String foldCoarsely(String text) {
        String bare =
                MARKS.matcher(Normalizer.normalize(text, Normalizer.Form.NFKD)).replaceAll("");
        return bare.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
    }
}
