package dev.tailrace.service.admin;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_INVALID_REQUEST;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_TABLE_NOT_FOUND;

import dev.tailrace.service.catalog.NamePattern;
import dev.tailrace.service.error.TailraceException;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Finds what a typed name stands for. */
public final class Names {
    private static final int MAX_LENGTH = 128;
    private static final int LISTED = 20;

    private Names() {}

    /** The one that is spelled exactly so, or else the only one that differs in case alone. */
    static <T> T find(String typed, List<T> known, Function<T, String> name, String kind, Object owner) {
        String bare = NamePattern.unquote(typed);
        for (Predicate<String> same : List.<Predicate<String>>of(typed::equals, bare::equals, bare::equalsIgnoreCase)) {
            List<T> found =
                    known.stream().filter(each -> same.test(name.apply(each))).toList();
            if (found.size() == 1) {
                return found.get(0);
            }
        }
        throw invalid("%s has no %s spelled '%s'. It has %s."
                .formatted(owner, kind, typed, list(known.stream().map(name).toList())));
    }

    /** A name for something that need not exist. SQL Server would cut a longer one without a word. */
    static String fresh(String typed) {
        String name = NamePattern.unquote(typed);
        if (name.length() > MAX_LENGTH) {
            throw invalid("A name has at most " + MAX_LENGTH + " characters, and '" + name + "' has more.");
        }
        return name;
    }

    /** The tables that a pattern matches, or the one that a name means, if the login sees it. */
    static List<UserTable> tables(NamePattern name, List<UserTable> known) {
        List<UserTable> found =
                known.stream().filter(table -> name.matches(table.name())).toList();
        if (name.isPattern() || found.size() < 2) {
            return found;
        }
        List<UserTable> exact =
                found.stream().filter(table -> name.isExactly(table.name())).toList();
        if (exact.size() != 1) {
            throw invalid("%s could be %s. Write it in its exact case."
                    .formatted(name, list(found.stream().map(UserTable::name).toList())));
        }
        return exact;
    }

    static List<UserTable> requireTables(NamePattern name, Observed observed) {
        List<UserTable> found = tables(name, observed.tables());
        if (found.isEmpty()) {
            throw TailraceException.ofTable(
                    ERROR_REASON_TABLE_NOT_FOUND,
                    name,
                    observed.server().seesAll()
                            ? "Database %s has no table %s. It has %s."
                                    .formatted(
                                            observed.server().database(),
                                            name,
                                            list(observed.tables().stream()
                                                    .map(UserTable::name)
                                                    .toList()))
                            : "The source's login sees no table " + name
                                    + ". Check the name, and grant the login SELECT on the table.");
        }
        return found;
    }

    public static String list(List<?> names) {
        return names.isEmpty()
                ? "none"
                : names.stream().limit(LISTED).map(String::valueOf).collect(Collectors.joining(", "))
                        + (names.size() > LISTED ? " and " + (names.size() - LISTED) + " more" : "");
    }

    static TailraceException invalid(String message) {
        return new TailraceException(ERROR_REASON_INVALID_REQUEST, message);
    }
}
