package dev.tailrace.cli;

import java.util.HexFormat;

/** Makes other people's text safe for a terminal, and keeps it on one line. */
final class Printable {
    private Printable() {}

    static String of(String text) {
        if (text.codePoints().noneMatch(Printable::isUnsafe)) {
            return text;
        }
        StringBuilder safe = new StringBuilder();
        text.codePoints()
                .forEach(point -> safe.append(
                        switch (point) {
                            case '\n' -> "\\n";
                            case '\r' -> "\\r";
                            case '\t' -> "\\t";
                            default -> isUnsafe(point) ? escape(point) : Character.toString(point);
                        }));
        return safe.toString();
    }

    /** Control characters, line and paragraph separators, overrides of the writing direction, and half surrogate pairs. */
    static boolean isUnsafe(int point) {
        return Character.isISOControl(point)
                || (point >= 0x2028 && point <= 0x202E)
                || (point >= 0x2066 && point <= 0x2069)
                || (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE);
    }

    static String escape(int unit) {
        return "\\u" + HexFormat.of().withUpperCase().toHexDigits((char) unit);
    }
}
