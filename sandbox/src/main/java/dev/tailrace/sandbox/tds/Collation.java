package dev.tailrace.sandbox.tds;

import dev.tailrace.sandbox.api.SqlError;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A collation as its five bytes on the wire, with the code page that they imply for non-Unicode text. */
record Collation(long bits, Charset charset) {
    static final int BYTES = 5;
    static final Collation DEFAULT = new Collation(0x34_00D0_0409L, Charset.forName("windows-1252"));

    private static final long LOCALE = 0xF_FFFF;
    private static final long IGNORE_CASE = 1 << 20;
    private static final long IGNORE_ACCENT = 1 << 21;
    private static final long IGNORE_KANA_AND_WIDTH = 3 << 22;
    private static final long BINARY = 1 << 24;
    private static final long UTF8 = 1 << 26;

    private record Family(String prefix, int locale, String charset) {}

    private static final List<Family> FAMILIES = List.of(
            new Family("LATIN1_GENERAL_", 0x409, "windows-1252"),
            new Family("SQL_LATIN1_GENERAL_CP1_", 0x409, "windows-1252"),
            new Family("FRENCH_", 0x40C, "windows-1252"),
            new Family("FINNISH_SWEDISH_", 0x40B, "windows-1252"),
            new Family("CZECH_", 0x405, "windows-1250"),
            new Family("POLISH_", 0x415, "windows-1250"),
            new Family("CYRILLIC_GENERAL_", 0x419, "windows-1251"),
            new Family("GREEK_", 0x408, "windows-1253"),
            new Family("TURKISH_", 0x41F, "windows-1254"),
            new Family("HEBREW_", 0x40D, "windows-1255"),
            new Family("ARABIC_", 0x401, "windows-1256"),
            new Family("JAPANESE_", 0x411, "windows-31j"),
            new Family("CHINESE_PRC_", 0x804, "GBK"),
            new Family("KOREAN_", 0x412, "x-windows-949"));

    static Collation named(@Nullable String name) {
        if (name == null || name.equalsIgnoreCase("SQL_Latin1_General_CP1_CI_AS")) {
            return DEFAULT;
        }
        String upper = name.toUpperCase(Locale.ROOT);
        Family family = FAMILIES.stream()
                .filter(candidate -> upper.startsWith(candidate.prefix))
                .findFirst()
                .orElseThrow(() -> new SqlError(448, "The sandbox does not support the collation '" + name + "'."));
        return of(family.locale
                | (upper.contains("_BIN") ? BINARY : IGNORE_KANA_AND_WIDTH)
                | (upper.contains("_CI") ? IGNORE_CASE : 0)
                | (upper.contains("_AI") ? IGNORE_ACCENT : 0)
                | (upper.endsWith("_UTF8") ? UTF8 : 0));
    }

    /** Clients send zeros, or back what they were told at login, when they mean the default. */
    static Collation of(long bits) {
        Charset charset = FAMILIES.stream()
                .filter(family -> family.locale == (bits & LOCALE))
                .findFirst()
                .map(family -> Charset.forName(family.charset))
                .orElse(DEFAULT.charset);
        return new Collation(bits, (bits & UTF8) != 0 ? StandardCharsets.UTF_8 : charset);
    }
}
