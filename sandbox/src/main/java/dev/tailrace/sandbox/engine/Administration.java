package dev.tailrace.sandbox.engine;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.api.SqlType;
import dev.tailrace.sandbox.api.TypedValue;
import dev.tailrace.sandbox.catalog.Columns;
import dev.tailrace.sandbox.catalog.Database;
import dev.tailrace.sandbox.catalog.Routine;
import dev.tailrace.sandbox.tsql.Parser;
import dev.tailrace.sandbox.types.Errors;
import dev.tailrace.sandbox.types.Types;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a DBA sets and looks at: the server's options, filegroups, and who owns a database. */
final class Administration {
    private static final String TEXT_LIMIT = "max text repl size (B)";
    private static final SqlType SID = SqlType.sized(SqlType.Kind.VARBINARY, 85);

    private volatile long textLimit = 65_536;
    private volatile long textLimitInUse = 65_536;

    void register(Engine engine) {
        view(engine, "filegroups", "name sysname, is_default bit", () -> new Object[] {"PRIMARY", true});
        view(
                engine,
                "configurations",
                "name nvarchar(35), value sql_variant, value_in_use sql_variant",
                () -> new Object[] {
                    TEXT_LIMIT, new TypedValue(Types.INT, textLimit), new TypedValue(Types.INT, textLimitInUse)
                });
        engine.register(
                "sys",
                "sp_configure",
                new Routine.Procedure(
                        List.of(
                                Routine.Parameter.required("@configname", Types.SYSNAME),
                                Routine.Parameter.required("@configvalue", Types.INT)),
                        (context, a, results) -> configure((SessionContext) context, String.valueOf(a[0]), a[1])));
        engine.register(
                "",
                "suser_sname/1",
                new Routine.ScalarFunction(
                        List.of(SID),
                        Types.SYSNAME,
                        (context, a) -> engine.logins.values().stream()
                                .map(Engine.Login::name)
                                .filter(login -> a[0] instanceof byte[] sid && Arrays.equals(sid, sid(login)))
                                .findFirst()
                                .orElse(null)));
    }

    static byte[] sid(String login) {
        return login.equals("sa")
                ? new byte[] {1}
                : Arrays.copyOf(
                        UUID.nameUUIDFromBytes(Database.key(login).getBytes(StandardCharsets.UTF_8))
                                .toString()
                                .getBytes(StandardCharsets.UTF_8),
                        16);
    }

    private static void view(Engine engine, String name, String columns, Supplier<Object[]> row) {
        engine.register(
                "sys",
                name,
                new Routine.TableFunction(
                        List.of(), Columns.of(columns), (context, none) -> List.<Object[]>of(row.get())));
    }

    private void configure(SessionContext context, String name, @Nullable Object value) {
        context.requireSysadmin();
        if (!Set.of("max text repl size", "max text repl size (b)").contains(Database.key(name))) {
            throw Errors.unsupported("The configuration option " + name);
        }
        if (!(value instanceof Long limit) || limit < -1) {
            throw new SqlError(15129, "'" + value + "' is not a valid value for configuration option '" + name + "'.");
        }
        textLimit = limit;
    }

    /** Reads RECONFIGURE. */
    static Step reconfigure(Parser in) {
        in.next();
        in.accept("with", "override");
        return Step.plain(session -> {
            session.context("").requireSysadmin();
            Administration server = session.engine.administration;
            server.textLimitInUse = server.textLimit;
        });
    }

    /** Reads ALTER AUTHORIZATION. */
    static Step changeOwner(Parser in) {
        in.expect("alter", "authorization", "on", "database", "::");
        String name = in.identifier();
        in.expect("to");
        String owner = in.identifier();
        return Step.plain(session -> {
            SessionContext there = session.context(name);
            there.requireSysadmin();
            String login = SecurityStatements.login(there, owner).name();
            there.change(there.database().principals, "dbo", new Database.Principal(1, "dbo", false, login));
        });
    }
}
