package dev.tailrace.service.sql.jdbc;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A statement in the form that JDBC takes.
 *
 * @param order for each {@code ?}, the index of its parameter
 */
record Placeholders(String sql, List<Integer> order) {
    private static final Pattern TOKEN = Pattern.compile(
            "\\[(?:[^]]++|]])*+]|'[^']*+'|\"[^\"]*+\"|--[^\\r\\n]*+|/\\*(?s:.*?)\\*/|(?<![\\w@#$])@[Pp](\\d++)(?![\\w@#$])");

    /**
     * Makes the first use of each {@code @Pn} a {@code ?}. Later uses get the name that the driver will give it, which
     * is {@code @P0} for the first. A {@code ?} for every use could pass SQL Server's limit of 2,100 parameters.
     */
    static Placeholders of(String sql) {
        List<Integer> order = new ArrayList<>();
        String text = TOKEN.matcher(sql).replaceAll(token -> {
            if (token.group(1) == null) {
                return Matcher.quoteReplacement(token.group());
            }
            int index = Integer.parseInt(token.group(1)) - 1;
            if (order.contains(index)) {
                return "@P" + order.indexOf(index);
            }
            order.add(index);
            return "?";
        });
        return new Placeholders(text, List.copyOf(order));
    }
}
