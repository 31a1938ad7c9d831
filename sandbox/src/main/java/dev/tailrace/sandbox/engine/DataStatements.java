package dev.tailrace.sandbox.engine;

import dev.tailrace.sandbox.api.Results;
import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.api.SqlType;
import dev.tailrace.sandbox.query.Relation;
import dev.tailrace.sandbox.query.Scope;
import dev.tailrace.sandbox.tsql.Expression;
import dev.tailrace.sandbox.tsql.Parser;
import dev.tailrace.sandbox.tsql.Query;
import dev.tailrace.sandbox.types.Types;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Reads SELECT, INSERT, UPDATE, DELETE and MERGE, and runs the first. */
final class DataStatements {
    private DataStatements() {}

    static Step parse(Parser in) {
        List<Query.Derived> common = in.commonTables();
        String verb = in.acceptAny("insert", "update", "delete", "merge");
        Plan<Long> plan = new Plan<>(
                switch (verb) {
                    case "insert" -> Insert.parse(in, common);
                    case "update", "delete" -> Change.parse(in, common, verb.equals("update"));
                    case "merge" -> Merge.parse(in, common);
                    default -> select(in.query(), common);
                });
        if (in.accept("option")) {
            in.skipEnclosed();
        }
        if (verb.equals("merge") && !in.is(";")) {
            throw new SqlError(10713, 15, "A MERGE statement must be terminated by a semi-colon (;).");
        }
        Results.Statement kind = Results.Statement.valueOf(verb.isEmpty() ? "SELECT" : verb.toUpperCase(Locale.ROOT));
        return (session, results) -> {
            while (true) {
                try {
                    session.rowCount = plan.run(session, results);
                    results.done(kind, session.settings.on("nocount") ? -1 : session.rowCount);
                    return;
                } catch (Writer.Conflict undone) {
                    session.transaction().checkAlive();
                }
            }
        };
    }

    private static Plan.Compilation<Long> select(Query query, List<Query.Derived> common) {
        boolean assigns = query instanceof Query.Select select
                && select.items().get(0).value() instanceof Expression.Arithmetic first
                && first.operator().equals("=");
        return (compiler, session) -> {
            Relation relation = compiler.query(query, new Scope(null).with(common));
            long textSize = session.internal() ? -1 : session.settings.number("textsize");
            int limit = textSize == 0 ? 4096 : textSize < 0 ? Integer.MAX_VALUE : (int) textSize;
            return (frame, results) -> {
                long[] count = {0};
                if (!assigns) {
                    results.columns(relation.columns());
                }
                relation.rows().send(frame, row -> {
                    count[0]++;
                    for (int i = 0;
                            limit < Integer.MAX_VALUE && i < relation.columns().size();
                            i++) {
                        row[i] = row[i] == null
                                ? null
                                : cut(row[i], relation.columns().get(i).type(), limit);
                    }
                    if (!assigns) {
                        results.row(row);
                    }
                    return true;
                });
                return count[0];
            };
        };
    }

    /** Obeys SET TEXTSIZE. */
    private static Object cut(Object value, SqlType type, int bytes) {
        if (!Types.large(type)) {
            return value;
        }
        if (value instanceof String text) {
            return text.substring(0, Math.min(text.length(), Types.unicode(type) ? bytes / 2 : bytes));
        }
        return Arrays.copyOf((byte[]) value, Math.min(((byte[]) value).length, bytes));
    }
}
