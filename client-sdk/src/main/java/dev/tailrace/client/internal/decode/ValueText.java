package dev.tailrace.client.internal.decode;

import dev.tailrace.client.Variant;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Values as exact text. */
final class ValueText {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private ValueText() {}

    /** Times get the scale's fractional digits, or more if they have more. */
    static String format(Object value, int scale) {
        if (value instanceof String text) {
            return text;
        } else if (value instanceof byte[] bytes) {
            return hex(bytes);
        } else if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        } else if (value instanceof LocalTime time) {
            return append(new StringBuilder(), time, scale).toString();
        } else if (value instanceof LocalDateTime time) {
            return append(new StringBuilder(32).append(time.toLocalDate()).append('T'), time.toLocalTime(), scale)
                    .toString();
        } else if (value instanceof OffsetDateTime time) {
            return format(time.toLocalDateTime(), scale)
                    + (time.getOffset().equals(ZoneOffset.UTC) ? "+00:00" : time.getOffset());
        } else if (value instanceof Variant variant) {
            return format(variant.value(), variant.scale());
        }
        return value.toString();
    }

    /** The text of a key's part does not depend on the column's scale, nor on the offset that an instant is given in. */
    static String keyPart(@Nullable Object value) {
        if (value == null) {
            return "\\N";
        } else if (value instanceof Variant variant) {
            return keyPart(variant.value());
        } else if (value instanceof BigDecimal decimal) {
            return format(decimal.stripTrailingZeros(), 0);
        } else if (value instanceof OffsetDateTime time) {
            return format(time.withOffsetSameInstant(ZoneOffset.UTC), 0);
        }
        return format(value, 0).replace("\\", "\\\\").replace("|", "\\|");
    }

    static String hex(byte[] bytes) {
        return "0x" + HEX.formatHex(bytes);
    }

    private static StringBuilder append(StringBuilder text, LocalTime time, int scale) {
        twoDigits(text, time.getHour()).append(':');
        twoDigits(text, time.getMinute()).append(':');
        twoDigits(text, time.getSecond());
        int rest = time.getNano();
        for (int digits = 0, unit = 100_000_000; digits < scale || rest != 0; digits++, unit /= 10) {
            text.append(digits == 0 ? "." : "").append(rest / unit);
            rest %= unit;
        }
        return text;
    }

    private static StringBuilder twoDigits(StringBuilder text, int number) {
        return text.append(number / 10).append(number % 10);
    }
}
