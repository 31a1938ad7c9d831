package dev.tailrace.contract;

import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The spellings of an LSN. */
public final class LsnText {
    /** What to tell someone whose text is not an LSN. */
    public static final String EXPECTED =
            "an LSN is 20 hex digits, such as 0x0000002D000005880003 or 0000002d:00000588:0003";

    private static final HexFormat HEX = HexFormat.of().withUpperCase();
    private static final Pattern SPELLING =
            Pattern.compile("(?:0[xX])?(\\p{XDigit}{8})(:?)(\\p{XDigit}{8})\\2(\\p{XDigit}{4})");

    private LsnText() {}

    /** Returns the ten bytes of an LSN written in either case, with or without {@code 0x} and colons. */
    public static Optional<byte[]> parse(String text) {
        Matcher parts = SPELLING.matcher(text.strip());
        return parts.matches()
                ? Optional.of(HEX.parseHex(parts.group(1) + parts.group(3) + parts.group(4)))
                : Optional.empty();
    }

    public static String format(byte[] lsn) {
        return "0x" + HEX.formatHex(lsn);
    }
}
