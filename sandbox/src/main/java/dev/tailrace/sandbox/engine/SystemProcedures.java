package dev.tailrace.sandbox.engine;

import static dev.tailrace.sandbox.catalog.Routine.Parameter.optional;
import static dev.tailrace.sandbox.catalog.Routine.Parameter.required;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.catalog.Columns;
import dev.tailrace.sandbox.catalog.Routine;
import dev.tailrace.sandbox.engine.Extension.Ddl;
import dev.tailrace.sandbox.engine.TableElements.Edit;
import dev.tailrace.sandbox.tsql.Name;
import dev.tailrace.sandbox.types.Errors;
import dev.tailrace.sandbox.types.Types;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;

/** The procedures in {@code sys}, and the routines in {@code sandbox}, which SQL Server does not have. */
final class SystemProcedures {
    private SystemProcedures() {}

    static void register(Engine engine) {
        engine.register(
                "sys",
                "sp_rename",
                procedure(
                        (context, a) -> rename(context, Name.parse((String) a[0]), (String) a[1], (String) a[2]),
                        required("@objname", Types.nvarchar(1035)),
                        required("@newname", Types.SYSNAME),
                        optional("@objtype", Types.SYSNAME, "")));
        engine.register(
                "sys",
                "sp_addrolemember",
                procedure(
                        (context, a) -> SecurityStatements.setMember(context, (String) a[0], (String) a[1], true),
                        required("@rolename", Types.SYSNAME),
                        required("@membername", Types.SYSNAME)));
        engine.register(
                "sandbox",
                "set_clock",
                procedure(
                        (context, a) -> {
                            context.requireSysadmin();
                            engine.setClock(((LocalDateTime) a[0]).toInstant(ZoneOffset.UTC));
                        },
                        required("@utc", Types.DATETIME2)));
        engine.register(
                "sandbox",
                "fail_next",
                procedure(
                        (context, a) -> {
                            context.requireSysadmin();
                            engine.faults.order(
                                    (String) a[0],
                                    new Faults.Fault(
                                            ((Long) a[1]).intValue(), (Long) a[2], (String) a[3], (Long) a[4]));
                        },
                        required("@application", Types.SYSNAME),
                        required("@error", Types.INT),
                        optional("@count", Types.INT, 1),
                        optional("@containing", Types.nvarchar(4000), ""),
                        optional("@skip", Types.INT, 0)));
        engine.register(
                "sandbox",
                "prepared_handles",
                new Routine.TableFunction(
                        List.of(), Columns.of("session_id smallint, handles int"), (context, none) -> {
                            ((SessionContext) context).requireSysadmin();
                            return engine.sessions.values().stream()
                                    .map(session -> new Object[] {session.id(), session.preparedHandles})
                                    .toList();
                        }));
    }

    private static Routine procedure(BiConsumer<SessionContext, Object[]> body, Routine.Parameter... parameters) {
        return new Routine.Procedure(List.of(parameters), (context, arguments, results) -> {
            if (Arrays.asList(arguments).contains(null)) {
                throw new SqlError(15600, "An invalid parameter or option was specified: NULL.");
            }
            SessionContext own = (SessionContext) context;
            own.session.within(
                    own,
                    () -> own.atomically(() -> {
                        body.accept(own, arguments);
                        return own;
                    }));
        });
    }

    private static void rename(SessionContext context, Name old, String name, String kind) {
        boolean isTable =
                context.database().table(old.schemaOrDefault(), old.last()).isPresent();
        String text = "EXEC sp_rename";
        if (kind.equalsIgnoreCase("column") || (kind.isEmpty() && !isTable)) {
            context.session.table(old.qualifier(), 15248);
            Edit edit = new Edit(Ddl.Kind.RENAME_COLUMN, old.last(), (same, draft) -> {
                if (!name.equalsIgnoreCase(old.last())) {
                    draft.requireFree(name);
                }
                draft.edit(draft.column(old.last(), 15248), column -> column.named(name));
            });
            TableStatements.change(context.session, old.qualifier(), List.of(edit), text);
        } else if (kind.isEmpty() || kind.equalsIgnoreCase("object")) {
            Edit edit = new Edit(Ddl.Kind.RENAME_TABLE, "", (same, draft) -> {
                context.forgetName(draft.old);
                draft.name = name;
            });
            TableStatements.change(context.session, old, List.of(edit), text);
        } else {
            throw Errors.unsupported("Renaming an object of type " + kind);
        }
    }
}
