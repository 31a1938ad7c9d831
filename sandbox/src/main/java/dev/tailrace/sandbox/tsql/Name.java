package dev.tailrace.sandbox.tsql;

import java.util.ArrayList;
import java.util.List;

/** A dotted name. A part that was left out is empty. */
public record Name(List<String> parts) {
    /** Reads a name that was passed as text, where quoting is optional. */
    public static Name parse(String text) {
        List<String> parts = new ArrayList<>();
        StringBuilder part = new StringBuilder();
        char closer = 0;
        int at = 0;
        while (at < text.length()) {
            char c = text.charAt(at++);
            if (closer == 0 && c == '.') {
                parts.add(part.toString());
                part.setLength(0);
            } else if (closer == 0 && part.isEmpty() && (c == '[' || c == '"')) {
                closer = c == '[' ? ']' : '"';
            } else if (closer == 0 || c != closer) {
                part.append(c);
            } else if (at < text.length() && text.charAt(at) == closer) {
                part.append(text.charAt(at++));
            } else {
                closer = 0;
            }
        }
        parts.add(part.toString());
        return new Name(parts);
    }

    public static Name of(String... parts) {
        return new Name(List.of(parts));
    }

    public String last() {
        return fromEnd(0);
    }

    public String schema() {
        return fromEnd(1);
    }

    public String schemaOrDefault() {
        return schema().isEmpty() ? "dbo" : schema();
    }

    public String database() {
        return fromEnd(2);
    }

    /** The name without its last part. */
    public Name qualifier() {
        return new Name(parts.subList(0, parts.size() - 1));
    }

    private String fromEnd(int index) {
        return index < parts.size() ? parts.get(parts.size() - 1 - index) : "";
    }

    @Override
    public String toString() {
        return String.join(".", parts);
    }
}
