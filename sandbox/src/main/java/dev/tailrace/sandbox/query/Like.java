package dev.tailrace.sandbox.query;

import java.util.regex.Pattern;

/** The patterns of LIKE. */
public final class Like {
    private Like() {}

    /** The escape may be empty. */
    public static Pattern pattern(String like, String escape, boolean caseSensitive) {
        StringBuilder regex = new StringBuilder();
        int at = 0;
        while (at < like.length()) {
            char c = like.charAt(at++);
            int close = c == '[' ? like.indexOf(']', at + 1) : -1;
            if (escape.indexOf(c) == 0 && at < like.length()) {
                regex.append(literal(like.charAt(at++)));
            } else if (close > 0) {
                regex.append('[');
                for (int i = at; i < close; i++) {
                    char member = like.charAt(i);
                    regex.append(
                            member == '-' || (member == '^' && i == at) ? String.valueOf(member) : literal(member));
                }
                regex.append(']');
                at = close + 1;
            } else {
                regex.append(c == '%' ? ".*" : c == '_' ? "." : literal(c));
            }
        }
        int folding = caseSensitive ? 0 : Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE;
        return Pattern.compile(regex + " *", Pattern.DOTALL | folding);
    }

    private static String literal(char c) {
        return c < 0x80 && !Character.isLetterOrDigit(c) ? "\\" + c : String.valueOf(c);
    }
}
