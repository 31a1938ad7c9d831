package dev.tailrace.sandbox.engine;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.api.SqlType;
import dev.tailrace.sandbox.api.TypedValue;
import dev.tailrace.sandbox.catalog.Routine;
import dev.tailrace.sandbox.types.Collation;
import dev.tailrace.sandbox.types.Temporals;
import dev.tailrace.sandbox.types.Types;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The built-in functions that tell of the server and the session. */
record ServerFunctions(Engine engine) {
    private interface Reading {
        @Nullable
        Object of(EngineSession session);
    }

    static void register(Engine engine) {
        ServerFunctions functions = new ServerFunctions(engine);
        functions.clock();
        functions.session();
    }

    private void clock() {
        define(Types.DATETIME, s -> Temporals.narrow(engine.clock(), Types.DATETIME), "getdate", "current_timestamp");
        define(Types.DATETIME, s -> utc(Types.DATETIME), "getutcdate");
        define(Types.DATETIME2, s -> Temporals.narrow(engine.clock(), Types.DATETIME2), "sysdatetime");
        define(Types.DATETIME2, s -> utc(Types.DATETIME2), "sysutcdatetime");
        define(Types.DATETIMEOFFSET, s -> Temporals.narrow(engine.clock(), Types.DATETIMEOFFSET), "sysdatetimeoffset");
        define(Types.nvarchar(256), s -> WindowsZone.of(engine.options.zone()).description(), "current_timezone");
        if (engine.version() >= 2022) {
            define(
                    Types.nvarchar(256),
                    s -> WindowsZone.of(engine.options.zone()).id(),
                    "current_timezone_id");
        }
    }

    private Object utc(SqlType type) {
        return Temporals.narrow(engine.clock().withOffsetSameInstant(ZoneOffset.UTC), type);
    }

    private void session() {
        define(Types.INT, s -> s.transactions.count(), "@@trancount");
        define(Types.SMALLINT, s -> Math.min(1, s.transactions.count()), "xact_state");
        define(Types.SMALLINT, EngineSession::id, "@@spid");
        define(Types.INT, s -> s.rowCount, "@@rowcount");
        define(Types.BIGINT, s -> s.rowCount, "rowcount_big");
        define(Types.INT, s -> s.settings.number("lock_timeout"), "@@lock_timeout");
        define(Types.TINYINT, s -> 38, "@@max_precision");
        define(Types.SYSNAME, s -> "sandbox", "@@servername");
        define(Types.SYSNAME, s -> s.application, "app_name");
        define(Types.SYSNAME, s -> s.login, "suser_name", "suser_sname", "system_user", "original_login");
        define(Types.SYSNAME, s -> s.context("").access().user(), "user_name", "user", "current_user", "session_user");
        define(Types.SYSNAME, s -> "dbo", "schema_name");
        define(Types.INT, s -> caught(s).map(SqlError::number).orElse(null), "error_number");
        define(Types.nvarchar(4000), s -> caught(s).map(SqlError::getMessage).orElse(null), "error_message");
        define(
                Types.numeric(SqlType.Kind.NUMERIC, 38, 0),
                s -> s.lastIdentity instanceof Long last ? BigDecimal.valueOf(last) : null,
                "scope_identity",
                "@@identity");
        define(
                Types.nvarchar(300),
                s -> "Tailrace sandbox, standing in for Microsoft SQL Server " + engine.version() + " - " + major()
                        + ".0.1000.6",
                "@@version");
        engine.register(
                "",
                "serverproperty/1",
                new Routine.ScalarFunction(
                        List.of(Types.SYSNAME), Types.VARIANT, (context, a) -> property(String.valueOf(a[0]))));
    }

    private static Optional<SqlError> caught(EngineSession session) {
        return Optional.ofNullable(session.interpreter.caught);
    }

    private String major() {
        return engine.version() == 2019 ? "15" : "16";
    }

    private @Nullable TypedValue property(String name) {
        Object value = switch (name.toLowerCase(Locale.ROOT)) {
            case "productmajorversion" -> major();
            case "productversion" -> major() + ".0.1000.6";
            case "productlevel" -> "RTM";
            case "edition" -> engine.platform().edition;
            case "engineedition" -> engine.platform().engineEdition;
            case "collation" -> Collation.DEFAULT;
            case "servername", "machinename" -> "sandbox";
            case "ishadrenabled", "isclustered" -> 0;
            default -> null;
        };
        return value == null ? null : new TypedValue(value instanceof String ? Types.SYSNAME : Types.INT, value);
    }

    private void define(SqlType type, Reading reading, String... names) {
        for (String name : names) {
            engine.register(
                    "",
                    name + "/0",
                    new Routine.ScalarFunction(
                            List.of(), type, (context, none) -> reading.of(((SessionContext) context).session)));
        }
    }
}
