package dev.tailrace.sandbox.engine;

import dev.tailrace.sandbox.api.Results;
import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.api.TypedValue;
import dev.tailrace.sandbox.catalog.Database;
import dev.tailrace.sandbox.catalog.Platform;
import dev.tailrace.sandbox.tsql.Parser;
import dev.tailrace.sandbox.types.Collation;
import dev.tailrace.sandbox.types.Errors;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** The statements on databases and sessions. */
record ServerStatements(Parser in) {
    Step command() {
        return switch (in.next().key()) {
            case "use" -> use(in.identifier());
            case "kill" -> kill(in.integer());
            case "backup" -> media("to");
            case "restore" -> media("from");
            default -> Step.plain(session -> session.context("").requireOwner());
        };
    }

    private static Step use(String name) {
        return (session, results) -> {
            session.use(name);
            results.databaseChanged(session.database());
            results.done(Results.Statement.OTHER, -1);
        };
    }

    private static Step kill(long id) {
        return administer(session -> {
            EngineSession victim = session.engine.sessions.get((int) id);
            if (victim == null) {
                throw new SqlError(6106, "Process ID " + id + " is not an active process ID.");
            } else if (victim.equals(session)) {
                throw new SqlError(6104, "Cannot use KILL to kill your own process.");
            }
            victim.kill();
        });
    }

    private Step media(String direction) {
        in.expect("database");
        String name = in.identifier();
        in.expect(direction, "disk", "=");
        Plan<TypedValue> disk = Plan.of(in.expression());
        if (in.accept("with")) {
            in.list(() -> in.expectAny("replace", "init", "format", "copy_only", "recovery", "keep_cdc"));
        }
        return administer(session -> {
            Databases databases = session.engine.databases;
            String file = Statements.text(disk.run(session, new Collector()));
            if (direction.equals("to")) {
                databases.backup(session, databases.get(name), file);
            } else if (session.database().equalsIgnoreCase(name)) {
                throw new SqlError(
                        3102, "RESTORE cannot process database '" + name + "' because it is in use by this session.");
            } else {
                databases.restore(session, name, file);
            }
        });
    }

    Step database() {
        String verb = in.next().key();
        in.expect("database");
        boolean ifExists = in.accept("if", "exists");
        String name = in.accept("current") ? "" : in.identifier();
        if (verb.equals("create")) {
            String collation = in.accept("collate") ? in.identifier() : Collation.DEFAULT;
            Collation.named(collation);
            return administer(session -> session.engine.databases.create(name, collation, session.engine.now()));
        }
        BiConsumer<EngineSession, Database> action = verb.equals("drop") ? ServerStatements::drop : alteration();
        return administer(session -> {
            if (!ifExists || session.engine.databases.find(name).isPresent()) {
                action.accept(session, session.context(name).database());
            }
        });
    }

    private static void drop(EngineSession session, Database database) {
        if (session.others(database).stream().anyMatch(other -> !other.application.equals(EngineSession.BACKGROUND))) {
            throw Databases.inUse(database);
        }
        session.engine.databases.drop(session, database);
    }

    private BiConsumer<EngineSession, Database> alteration() {
        if (in.accept("modify", "(", "service_objective", "=")) {
            String tier = in.next().text();
            in.expect(")");
            return (session, database) -> {
                if (session.engine.platform() != Platform.AZURE_SQL) {
                    throw Errors.unsupported("A service objective outside Azure SQL Database");
                }
                session.context(database).change(database.properties, "service_objective", tier);
            };
        }
        in.expect("set");
        String option = in.expectAny(
                "single_user",
                "restricted_user",
                "multi_user",
                "recovery",
                "read_committed_snapshot",
                "allow_snapshot_isolation");
        boolean on = !option.endsWith("_user")
                && in.expectAny("on", "off", "simple", "full").equals("on");
        boolean evict = in.accept("with", "rollback", "immediate");
        return (session, database) -> {
            if (option.endsWith("_user")) {
                session.context(database)
                        .change(database.flags, Database.RESTRICTED, option.equals(Database.RESTRICTED) ? true : null);
            } else {
                session.context(database).change(database.flags, option, on ? true : null);
            }
            session.others(database).stream()
                    .filter(other -> evict && !other.application.equals(EngineSession.BACKGROUND))
                    .forEach(EngineSession::kill);
        };
    }

    private static Step administer(Consumer<EngineSession> action) {
        return Step.plain(session -> {
            session.context("").requireSysadmin();
            if (session.transactions.count() > 0) {
                throw new SqlError(226, "This statement is not allowed within a multi-statement transaction.");
            }
            action.accept(session);
        });
    }
}
