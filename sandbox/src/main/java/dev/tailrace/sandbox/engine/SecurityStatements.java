package dev.tailrace.sandbox.engine;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.catalog.Database;
import dev.tailrace.sandbox.catalog.Database.Principal;
import dev.tailrace.sandbox.engine.Engine.Login;
import dev.tailrace.sandbox.tsql.Name;
import dev.tailrace.sandbox.tsql.Parser;
import dev.tailrace.sandbox.tsql.Token;
import dev.tailrace.sandbox.types.Errors;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The statements on logins, users, roles and permissions. */
record SecurityStatements(Parser in) {
    private static final List<String> PERMISSIONS = List.of(
            "select",
            "insert",
            "update",
            "delete",
            "execute",
            "alter",
            "control",
            "unmask",
            "connect",
            "create table",
            "view definition",
            "view database state",
            "view database performance state",
            "view server state",
            "view server performance state");

    Step principal() {
        String verb = in.next().key();
        boolean server = in.accept("server");
        String kind = in.expectAny("login", "user", "role");
        boolean ifExists = in.accept("if", "exists");
        String name = in.identifier();
        if (verb.equals("drop")) {
            return Step.ddl(context -> drop(context, kind, name, ifExists));
        } else if (kind.equals("login")) {
            return login(name, verb.equals("create"));
        } else if (verb.equals("alter")) {
            boolean add = in.expectAny("add", "drop").equals("add");
            in.expect("member");
            String member = in.identifier();
            return Step.ddl(context -> {
                if (server) {
                    setSysadmin(context, name, member, add);
                } else {
                    setMember(context, name, member, add);
                }
            });
        }
        boolean role = kind.equals("role");
        boolean named = in.accept("for", "login") || in.accept("from", "login");
        String login = named ? in.identifier() : role || in.accept("without", "login") ? "" : name;
        return Step.ddl(context -> {
            context.requireOwner();
            if (!login.isEmpty()) {
                login(context, login);
            }
            requireNew(context.database().principals, name, 15023);
            context.change(
                    context.database().principals,
                    Database.key(name),
                    new Principal(context.newId(), name, role, login));
        });
    }

    private Step login(String name, boolean create) {
        in.expect("with");
        Map<String, String> options = new HashMap<>();
        do {
            String option = in.expectAny("password", "default_database", "check_policy", "check_expiration");
            in.expect("=");
            options.put(option, in.next().text());
        } while (in.accept(","));
        return Step.ddl(context -> {
            context.requireSysadmin();
            if (create) {
                requireNew(context.session.engine.logins, name, 15025);
            }
            Login old = create ? new Login(name, "", "master", false) : login(context, name);
            save(
                    context,
                    new Login(
                            old.name(),
                            options.getOrDefault("password", old.password()),
                            options.getOrDefault("default_database", old.database()),
                            old.sysadmin()));
        });
    }

    private static void setSysadmin(SessionContext context, String role, String member, boolean add) {
        context.requireSysadmin();
        if (!role.equalsIgnoreCase("sysadmin")) {
            throw Errors.unsupported("The server role " + role);
        }
        Login old = login(context, member);
        save(context, new Login(old.name(), old.password(), old.database(), add));
    }

    static void setMember(SessionContext context, String role, String member, boolean add) {
        context.requireOwner();
        var membership = new Database.Membership(principal(context, role), principal(context, member));
        context.change(context.database().memberships, membership, add ? true : null);
    }

    private static void drop(SessionContext context, String kind, String name, boolean ifExists) {
        Database database = context.database();
        String key = Database.key(name);
        if (kind.equals("login")) {
            context.requireSysadmin();
            if (context.session.engine.databases().stream()
                    .anyMatch(each -> each.owner().equalsIgnoreCase(name))) {
                throw new SqlError(15174, "Login '" + name + "' owns one or more databases.");
            }
            context.change(
                    context.session.engine.logins,
                    Database.key(login(context, name).name()),
                    null);
            return;
        }
        context.requireOwner();
        if (!SchemaStatements.remove(context, database.principals, key) && !ifExists) {
            throw Errors.notFound(15151, kind, name);
        }
        Set.copyOf(database.memberships.keySet()).stream()
                .filter(membership ->
                        membership.role().equals(key) || membership.member().equals(key))
                .forEach(membership -> context.change(database.memberships, membership, null));
        Set.copyOf(database.permissions.keySet()).stream()
                .filter(permission -> permission.grantee().equals(key))
                .forEach(permission -> context.change(database.permissions, permission, null));
    }

    /** Reads GRANT, DENY or REVOKE. */
    Step permission() {
        String verb = in.next().key();
        List<String> names = in.list(() -> PERMISSIONS.stream()
                .filter(name -> in.accept(name.split(" ", -1)))
                .findFirst()
                .orElseThrow(() -> Errors.unsupported(
                        "The permission " + in.expect(Token.Kind.WORD).text()))
                .toUpperCase(Locale.ROOT));
        boolean on = in.accept("on");
        boolean schema = in.accept("schema", "::");
        boolean whole = in.accept("database", "::") || !on;
        in.accept("object", "::");
        Name target = on ? in.name() : Name.of();
        if (in.is("(")) {
            throw Errors.unsupported("A permission on columns");
        }
        in.expectAny("to", "from");
        List<String> grantees = in.list(() -> in.accept("public") ? "public" : in.identifier());
        Boolean state = verb.equals("revoke") ? null : verb.equals("grant");
        return Step.ddl(context -> {
            context.requireOwner();
            Database database = context.database();
            Object securable =
                    whole ? "" : schema ? Database.key(context.schema(target.last())) : object(database, target);
            for (String grantee : grantees) {
                for (String name : names) {
                    boolean server = name.contains("SERVER");
                    String key = server ? Database.key(login(context, grantee).name()) : principal(context, grantee);
                    if (server && database.id() != 1) {
                        throw new SqlError(4621, "Permissions at the server scope can only be granted in master.");
                    }
                    context.change(database.permissions, new Database.Permission(key, name, securable), state);
                }
            }
        });
    }

    private static Object object(Database database, Name name) {
        return database.object(name.schemaOrDefault(), name.last())
                .orElseThrow(() -> Errors.notFound(15151, "object", name))
                .id();
    }

    private static String principal(SessionContext context, String name) {
        if (!context.database().principals.containsKey(Database.key(name))) {
            throw Errors.notFound(15151, "user or role", name);
        }
        return Database.key(name);
    }

    static Login login(SessionContext context, String name) {
        Login login = context.session.engine.logins.get(Database.key(name));
        if (login == null) {
            throw Errors.notFound(15007, "login", name);
        }
        return login;
    }

    private static void save(SessionContext context, Login login) {
        context.change(context.session.engine.logins, Database.key(login.name()), login);
    }

    private static void requireNew(Map<String, ?> principals, String name, int error) {
        if (principals.containsKey(Database.key(name))) {
            throw new SqlError(error, "The principal '" + name + "' already exists.");
        }
    }
}
