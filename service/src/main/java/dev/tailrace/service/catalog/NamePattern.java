package dev.tailrace.service.catalog;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_INVALID_REQUEST;

import dev.tailrace.service.error.TailraceException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A table name or pattern as people type it: in any case, bracketed or not, with {@code dbo} implied. */
public final class NamePattern {
    private static final int MAX_LENGTH = 600;
    private static final Pattern PART = Pattern.compile(
            "\\G\\s*(?:\\[((?:[^\\]]|\\]\\])++)\\]|\"((?:[^\"]|\"\")++)\"|([^.\\[\\]\"]++))\\s*(\\.|\\z)");

    private final String typed;
    private final Part schema;
    private final Part name;

    private NamePattern(String typed, Part schema, Part name) {
        this.typed = typed;
        this.schema = schema;
        this.name = name;
    }

    public static NamePattern parse(String text) {
        if (text.length() > MAX_LENGTH) {
            throw new TailraceException(
                    ERROR_REASON_INVALID_REQUEST, "A table name has at most " + MAX_LENGTH + " characters.");
        }
        List<Part> parts = split(text);
        if (parts.isEmpty() || parts.size() > 2) {
            throw new TailraceException(
                    ERROR_REASON_INVALID_REQUEST,
                    "'" + text + "' is not a table name. Write table or schema.table, without the database, and put"
                            + " brackets round a part that holds a dot, a quote or a bracket.");
        }
        Part name = parts.getLast();
        Part implied = name.equals(new Part("*", true)) ? name : new Part("dbo", false);
        return new NamePattern(text.strip(), parts.size() == 2 ? parts.get(0) : implied, name);
    }

    /** Strips the brackets or quotes, if any, from a column's name. */
    public static String unquote(String text) {
        List<Part> parts = text.length() > MAX_LENGTH ? List.of() : split(text);
        return parts.size() == 1 ? parts.get(0).text() : text.strip();
    }

    private static List<Part> split(String text) {
        List<Part> parts = new ArrayList<>();
        Matcher next = PART.matcher(text);
        while (next.find()) {
            if (next.group(1) != null) {
                parts.add(new Part(next.group(1).replace("]]", "]"), false));
            } else if (next.group(2) != null) {
                parts.add(new Part(next.group(2).replace("\"\"", "\""), false));
            } else if (!next.group(3).isBlank()) {
                String bare = next.group(3).strip();
                parts.add(new Part(bare, bare.contains("*") || bare.contains("?")));
            } else {
                break;
            }
            if (next.group(4).isEmpty()) {
                return List.copyOf(parts);
            }
        }
        return List.of();
    }

    public boolean isPattern() {
        return schema.wild() || name.wild();
    }

    public TableName asTyped() {
        return new TableName(schema.text(), name.text());
    }

    public boolean matches(TableName table) {
        return schema.matches(table.schema()) && name.matches(table.name());
    }

    public boolean isExactly(TableName table) {
        return schema.text().equalsIgnoreCase(table.schema()) && name.text().equals(table.name());
    }

    /** Whether a table that this matches would give a capture instance that name by default. */
    public boolean matchesDefaultInstance(String instance) {
        return new Part(schema.text() + "_" + name.text(), isPattern()).matches(instance)
                || (schema.equals(new Part("*", true)) && name.equals(schema));
    }

    /** The same text for all spellings of one name or pattern. */
    public String canonical() {
        return (schema + "." + name).toLowerCase(Locale.ROOT);
    }

    @Override
    public String toString() {
        return typed;
    }

    private record Part(String text, boolean wild) {
        /** Backs up only to the last star, so no pattern takes more than quadratic time. */
        boolean matches(String name) {
            if (!wild) {
                return text.equalsIgnoreCase(name);
            }
            int at = 0;
            int star = -1;
            int retry = 0;
            for (int i = 0; i < name.length(); ) {
                if (at < text.length() && text.charAt(at) == '*') {
                    star = at++;
                    retry = i;
                } else if (at < text.length() && (text.charAt(at) == '?' || text.regionMatches(true, at, name, i, 1))) {
                    at++;
                    i++;
                } else if (star >= 0) {
                    at = star + 1;
                    i = ++retry;
                } else {
                    return false;
                }
            }
            return text.substring(at).chars().allMatch(rest -> rest == '*');
        }

        @Override
        public String toString() {
            return wild ? text : TableName.quote(text);
        }
    }
}
