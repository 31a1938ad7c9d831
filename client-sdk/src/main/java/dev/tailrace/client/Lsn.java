package dev.tailrace.client;

import dev.tailrace.contract.LsnText;
import java.util.Optional;

/**
 * A SQL Server log sequence number. It is read in either case, with or without {@code 0x} and colons.
 *
 * @param text {@code 0x} and 20 upper-case hex digits, which sort as the LSN does
 */
public record Lsn(String text) implements Comparable<Lsn> {
    /** Below every commit. */
    public static final Lsn ZERO = new Lsn("0x00000000000000000000");

    public Lsn {
        if (!isCanonical(text)) {
            String typed = text;
            text = LsnText.format(LsnText.parse(typed)
                    .orElseThrow(() -> new IllegalArgumentException(
                            "'%s' is not an LSN: %s.".formatted(typed, LsnText.EXPECTED))));
        }
    }

    /** Returns the LSN that the text spells, if it spells one. */
    public static Optional<Lsn> tryParse(String text) {
        return LsnText.parse(text).map(LsnText::format).map(Lsn::new);
    }

    // Every transaction of a stream passes here, so the usual spelling avoids the regular expression.
    private static boolean isCanonical(String text) {
        boolean canonical = text.length() == 22 && text.startsWith("0x");
        for (int i = 2; canonical && i < text.length(); i++) {
            char digit = text.charAt(i);
            canonical = (digit >= '0' && digit <= '9') || (digit >= 'A' && digit <= 'F');
        }
        return canonical;
    }

    @Override
    public int compareTo(Lsn other) {
        return text.compareTo(other.text);
    }

    @Override
    public String toString() {
        return text;
    }
}
