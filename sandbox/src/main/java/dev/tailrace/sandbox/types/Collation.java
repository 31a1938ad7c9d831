package dev.tailrace.sandbox.types;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.api.SqlType;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.Comparator;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A code page and an order. The order is only like SQL Server's: signs, then digits, then letters, with accents and
 * case breaking ties, and with hyphens and apostrophes counting last except in a SQL collation's non-Unicode text.
 */
public final class Collation {
    public static final String DEFAULT = "SQL_Latin1_General_CP1_CI_AS";

    private static final Pattern NAME = Pattern.compile(
            "(SQL_LATIN1_GENERAL_CP1|LATIN1_GENERAL|CYRILLIC_GENERAL|JAPANESE|CHINESE_PRC|GREEK)(_XJIS)?(_\\d+)?"
                    + "_(BIN2?|C[IS]_A[IS](_KS)?(_WS)?(_SC)?)(_UTF8)?");
    private static final Map<String, Collation> KNOWN = new ConcurrentHashMap<>();
    private static final int[] WEIGHTS = weights();

    private final Charset charset;
    private final boolean singleByte;
    private final boolean ordinal;
    private final boolean caseSensitive;
    private final boolean accentSensitive;
    private final Comparator<Object> unicodeOrder = (a, b) -> compare((String) a, (String) b, true);
    private final Comparator<Object> narrowOrder;

    private Collation(String name) {
        Matcher parts = NAME.matcher(name.toUpperCase(Locale.ROOT));
        if (!parts.matches()) {
            throw new SqlError(448, "Invalid collation '" + name + "'.");
        }
        String codePage = switch (parts.group(1)) {
            case "CYRILLIC_GENERAL" -> "windows-1251";
            case "JAPANESE" -> "windows-31j";
            case "CHINESE_PRC" -> "x-mswin-936";
            case "GREEK" -> "windows-1253";
            default -> "windows-1252";
        };
        charset = parts.group(8) == null ? Charset.forName(codePage) : StandardCharsets.UTF_8;
        singleByte = charset.newEncoder().maxBytesPerChar() == 1;
        ordinal = parts.group(4).startsWith("BIN");
        caseSensitive = ordinal || parts.group(4).startsWith("CS");
        accentSensitive = ordinal || parts.group(4).contains("_AS");
        narrowOrder =
                parts.group(1).startsWith("SQL_") ? (a, b) -> compare((String) a, (String) b, false) : unicodeOrder;
    }

    public static Collation named(String name) {
        return KNOWN.computeIfAbsent(name, Collation::new);
    }

    public static Collation of(SqlType type) {
        return named(type.collation() == null ? DEFAULT : type.collation());
    }

    public boolean caseSensitive() {
        return caseSensitive;
    }

    public byte[] encode(String text) {
        byte[] bytes = text.getBytes(charset);
        for (int i = 0; singleByte && bytes.length == text.length() && i < bytes.length; i++) {
            char c = text.charAt(i);
            if (bytes[i] == '?' && c >= 0x80 && decode(new byte[] {(byte) c}).charAt(0) == c) {
                bytes[i] = (byte) c;
            }
        }
        return bytes;
    }

    /** Windows reads a byte that its code page leaves out as the character with that number. */
    public String decode(byte[] bytes) {
        char[] text = new String(bytes, charset).toCharArray();
        for (int i = 0; singleByte && i < text.length; i++) {
            text[i] = text[i] == 0xFFFD ? (char) (bytes[i] & 0xFF) : text[i];
        }
        return new String(text);
    }

    public int byteLength(String text) {
        return singleByte || ascii(text) ? text.length() : encode(text).length;
    }

    /** The text with a question mark for each character that the code page lacks. */
    String narrow(String text) {
        if (ascii(text)) {
            return text;
        }
        boolean utf8 = charset.equals(StandardCharsets.UTF_8);
        return decode(encode(utf8 ? text : text.replaceAll("[\\x{10000}-\\x{10FFFF}]", "??")));
    }

    /** The longest run of whole characters that fits in so many bytes. */
    String truncate(String text, int bytes) {
        String kept = text.length() > bytes ? text.substring(0, bytes) : text;
        for (int over = byteLength(kept) - bytes; over > 0; over = byteLength(kept) - bytes) {
            kept = kept.substring(0, kept.length() - Math.max(1, over / 4));
        }
        boolean split = !kept.isEmpty() && Character.isHighSurrogate(kept.charAt(kept.length() - 1));
        return split ? kept.substring(0, kept.length() - 1) : kept;
    }

    Comparator<Object> order(boolean unicode) {
        return unicode ? unicodeOrder : narrowOrder;
    }

    public static int trimmedLength(String text) {
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        return end;
    }

    private static boolean ascii(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) >= 0x80) {
                return false;
            }
        }
        return true;
    }

    private int compare(String a, String b, boolean wordSort) {
        if (a.equals(b)) {
            return 0;
        }
        String left = a.substring(0, trimmedLength(a));
        String right = b.substring(0, trimmedLength(b));
        if (ordinal) {
            return left.compareTo(right);
        }
        int order = wordSort ? byWeight(left, right, true) : 0;
        order = order != 0 ? order : byWeight(left, right, false);
        order = order != 0 || !accentSensitive ? order : left.compareToIgnoreCase(right);
        for (int i = 0; order == 0 && caseSensitive && i < left.length(); i++) {
            order = Boolean.compare(Character.isUpperCase(left.charAt(i)), Character.isUpperCase(right.charAt(i)));
        }
        return order;
    }

    private static int byWeight(String a, String b, boolean skipHyphens) {
        for (int i = 0, j = 0; ; i++, j++) {
            i = skipHyphens ? pastHyphens(a, i) : i;
            j = skipHyphens ? pastHyphens(b, j) : j;
            if (i == a.length() || j == b.length()) {
                return (a.length() - i) - (b.length() - j);
            }
            int order = weight(a.charAt(i)) - weight(b.charAt(j));
            if (order != 0) {
                return order;
            }
        }
    }

    private static int pastHyphens(String text, int from) {
        int at = from;
        while (at < text.length() && (text.charAt(at) == '-' || text.charAt(at) == '\'')) {
            at++;
        }
        return at;
    }

    private static int weight(char c) {
        return c < WEIGHTS.length ? WEIGHTS[c] : 0x10000 + Character.toLowerCase(c);
    }

    private static int[] weights() {
        int[] weights = new int[0x400];
        for (char c = 0; c < weights.length; c++) {
            char base =
                    Normalizer.normalize(String.valueOf(c), Normalizer.Form.NFD).charAt(0);
            weights[c] =
                    Character.isLetterOrDigit(c) ? 0x10000 + Character.toLowerCase(Character.toUpperCase(base)) : c;
        }
        return weights;
    }
}
