package dev.tailrace.sandbox.tds;

import dev.tailrace.sandbox.api.SqlType;
import dev.tailrace.sandbox.types.Collation;
import java.util.Locale;
import java.util.Map;

/** A collation as five bytes, from which a client learns the code page of non-Unicode text. */
final class WireCollation {
    static final int BYTES = 5;
    static final long DEFAULT = 0x34_00D0_0409L;

    private static final long LOCALE = 0xF_FFFF;
    private static final long IGNORE_CASE = 1 << 20;
    private static final long IGNORE_ACCENT = 1 << 21;
    private static final long IGNORE_KANA_AND_WIDTH = 3 << 22;
    private static final long BINARY = 1 << 24;
    private static final long UTF8 = 1 << 26;
    private static final long ENGLISH = 0x409;
    private static final Map<Long, String> OTHER_LOCALES =
            Map.of(0x419L, "CYRILLIC_GENERAL", 0x408L, "GREEK", 0x411L, "JAPANESE", 0x804L, "CHINESE_PRC");

    private WireCollation() {}

    static long of(SqlType type) {
        if (type.collation() == null || type.collation().equalsIgnoreCase(Collation.DEFAULT)) {
            return DEFAULT;
        }
        String name = type.collation().toUpperCase(Locale.ROOT);
        long locale = OTHER_LOCALES.entrySet().stream()
                .filter(other -> name.startsWith(other.getValue()))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(ENGLISH);
        return locale
                | (name.contains("_BIN") ? BINARY : IGNORE_KANA_AND_WIDTH)
                | (name.contains("_CI") ? IGNORE_CASE : 0)
                | (name.contains("_AI") ? IGNORE_ACCENT : 0)
                | (name.endsWith("_UTF8") ? UTF8 : 0);
    }

    /** A collation with the code page that these bytes imply. */
    static Collation codePage(long bits) {
        String family = OTHER_LOCALES.getOrDefault(bits & LOCALE, "LATIN1_GENERAL");
        return Collation.named(family + ((bits & UTF8) == 0 ? "_CI_AS" : "_CI_AS_UTF8"));
    }
}
