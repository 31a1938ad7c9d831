package dev.tailrace.service.admin;

import dev.tailrace.service.catalog.TableName;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Writes T-SQL that is also printed. Quoting is not enough there: tools split scripts at a line that says GO and
 * expand {@code $(name)}, and SQL Server drops a line break that follows a backslash. Such text goes as its bytes.
 */
public final class Tsql {
    private static final Pattern UNSAFE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]|\\$(?=\\()");

    private Tsql() {}

    /** A constant for a parameter or variable of a Unicode type. */
    public static String literal(String text) {
        if (!UNSAFE.matcher(text).find()) {
            return "N'" + text.replace("'", "''") + "'";
        }
        StringBuilder bytes = new StringBuilder("0x");
        text.chars().forEach(unit -> bytes.append("%02X%02X".formatted(unit & 0xFF, unit >> 8)));
        return bytes.toString();
    }

    /** Makes a one-line statement with quoted identifiers fit to print. */
    public static String statement(String sql) {
        return UNSAFE.matcher(sql).find() ? dynamic(literal(sql)) : sql + ";";
    }

    /** Runs the text that an expression gives. It needs a batch to itself. */
    public static String dynamic(String expression) {
        return "DECLARE @sql nvarchar(max) = " + expression + "; EXEC (@sql);";
    }

    public static String comment(String text) {
        return "-- "
                + UNSAFE.matcher(text)
                        .replaceAll(found -> "<U+%04X>".formatted(found.group().codePointAt(0)));
    }

    /** The batch that makes a database the current one, where a script can name it. */
    public static String use(String database) {
        return UNSAFE.matcher(database).find()
                ? comment("Run this in database " + database)
                : "USE " + TableName.quote(database) + ";";
    }

    /** Ends each batch with GO. */
    public static String script(List<String> batches) {
        return batches.stream().map(batch -> batch + "\nGO\n").collect(Collectors.joining());
    }
}
