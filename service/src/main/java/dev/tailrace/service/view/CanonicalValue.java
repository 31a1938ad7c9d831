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
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One text for all the values that compare equal, and for a number whatever its type. Stored positions and the archive
 * depend on it, so it must never change.
 */
public final class CanonicalValue {
    private static final Pattern MARKS = Pattern.compile("\\p{M}+");
    private static final Pattern BESIDE_TURKISH_I = Pattern.compile("[^ıİ]+");
    private static final Pattern TURKISH_COLLATION = Pattern.compile("Turkish|Azeri|CP1254");
    private static final Locale TURKISH = Locale.forLanguageTag("tr");

    private CanonicalValue() {}

    /** Tells rows apart. The collation's name says whether case and accents count. Trailing spaces never do. */
    public static String of(Value value, String collation) {
        return of(value, text -> foldKeepingTurkishI(text, collation));
    }

    /** Alike for values that any usual collation holds equal, and for some that none does. */
    static String coarse(Value value) {
        return of(value, text -> fold(text, "_CI_AI"));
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

    /** A round trip through upper case would make i of the dotless ı, which is another letter. */
    private static String foldKeepingTurkishI(String text, String collation) {
        String cased = collation.contains("_CI")
                        && TURKISH_COLLATION.matcher(collation).find()
                ? text.toLowerCase(TURKISH)
                : text;
        return BESIDE_TURKISH_I
                .matcher(cased)
                .replaceAll(run -> Matcher.quoteReplacement(fold(run.group(), collation)));
    }

    private static String fold(String text, String collation) {
        String bare = collation.contains("_AI")
                ? MARKS.matcher(Normalizer.normalize(text, Normalizer.Form.NFKD))
                        .replaceAll("")
                : text;
        return collation.contains("_CI") ? bare.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT) : bare;
    }
}
