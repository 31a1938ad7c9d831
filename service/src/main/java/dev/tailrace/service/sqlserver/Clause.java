package dev.tailrace.service.sqlserver;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The end of a statement, from {@code FROM} on, and the values of its parameters {@code @P1} onwards. */
record Clause(String sql, List<?> parameters) {
    /** The name of a parameter that follows the clause's own, counting from 0. */
    String next(int index) {
        return "@P" + (parameters.size() + 1 + index);
    }

    List<Object> parametersAnd(Object... more) {
        List<Object> all = new ArrayList<>(parameters);
        Collections.addAll(all, more);
        return all;
    }
}
