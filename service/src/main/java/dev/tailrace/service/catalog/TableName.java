package dev.tailrace.service.catalog;

import java.util.regex.Pattern;

/** A table's schema and name, exactly as the database spells them. */
public record TableName(String schema, String name) {
    private static final Pattern PLAIN = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_$#@]*");

    /** Makes any name safe to put into a statement. */
    public static String quote(String name) {
        return "[" + name.replace("]", "]]") + "]";
    }

    public String quoted() {
        return quote(schema) + "." + quote(name);
    }

    /** The name as people write it, which {@link NamePattern} reads back. */
    @Override
    public String toString() {
        return show(schema) + "." + show(name);
    }

    private static String show(String part) {
        return PLAIN.matcher(part).matches() ? part : quote(part);
    }
}
