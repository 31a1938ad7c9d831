package dev.tailrace.sandbox.engine;

import dev.tailrace.sandbox.tsql.Parser;
import dev.tailrace.sandbox.tsql.Token;
import dev.tailrace.sandbox.types.Errors;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** A session's SET options, in lower case. An option is refused unless it is obeyed or can make no difference. */
record Settings(Map<String, String> values) {
    private static final Set<String> ANY_VALUE = Set.of(
            "nocount",
            "xact_abort",
            "implicit_transactions",
            "deadlock_priority",
            "arithabort",
            "cursor_close_on_commit");
    private static final Set<String> NUMBERS = Set.of("lock_timeout", "textsize");
    private static final Set<String> FIXED = Set.of(
            "ansi_nulls on",
            "ansi_padding on",
            "ansi_warnings on",
            "ansi_null_dflt_on on",
            "ansi_defaults on",
            "quoted_identifier on",
            "concat_null_yields_null on",
            "numeric_roundabort off",
            "fmtonly off",
            "rowcount 0",
            "language us_english",
            "dateformat mdy",
            "dateformat ymd",
            "datefirst 7",
            "no_browsetable off");

    Settings with(String option, String value) {
        Map<String, String> changed = new HashMap<>(values);
        changed.put(option, value);
        return new Settings(changed);
    }

    String get(String option) {
        return values.getOrDefault(option, "");
    }

    boolean on(String option) {
        return get(option).equals("on");
    }

    long number(String option) {
        return Long.parseLong(values.getOrDefault(option, "-1"));
    }

    /** Reads what follows SET. */
    static Step parse(Parser in) {
        if (in.accept("transaction", "isolation", "level")) {
            if (in.is("snapshot")) {
                throw Errors.unsupported("Snapshot isolation");
            }
            boolean holds = in.accept("serializable") || in.accept("repeatable", "read");
            if (!holds) {
                in.expect("read");
                in.expectAny("committed", "uncommitted");
            }
            return set(List.of("hold_read_locks"), holds ? "on" : "off");
        }
        if (in.accept("identity_insert")) {
            var table = in.name();
            String value = in.expectAny("on", "off");
            return Step.plain(session -> session.set(session.settings.with(
                    "identity_insert " + session.table(table, 1088).lockKey(), value)));
        }
        List<String> options = in.list(() -> in.expect(Token.Kind.WORD).key());
        boolean numeric = NUMBERS.contains(options.get(0)) || in.is("-") || in.is(Token.Kind.NUMBER);
        String value = numeric ? Long.toString(in.integer()) : in.next().text().toLowerCase(Locale.ROOT);
        for (String option : options) {
            if (!ANY_VALUE.contains(option) && !NUMBERS.contains(option) && !FIXED.contains(option + " " + value)) {
                throw Errors.unsupported("SET " + option + " " + value);
            }
        }
        return set(options, value);
    }

    private static Step set(List<String> options, String value) {
        return Step.plain(session -> options.forEach(option -> session.set(session.settings.with(option, value))));
    }
}
