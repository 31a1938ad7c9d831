package dev.tailrace.sandbox.catalog;

import dev.tailrace.sandbox.catalog.Database.Permission;
import dev.tailrace.sandbox.catalog.Database.Principal;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What one login may do in one database. Permissions are named in upper case, as in {@code GRANT}. */
public final class Access {
    private static final List<String> ON_OBJECTS =
            List.of("SELECT", "INSERT", "UPDATE", "DELETE", "ALTER", "EXECUTE", "VIEW DEFINITION");

    private final Database database;
    private final boolean sysadmin;
    private final String user;
    private final Set<String> identities = new HashSet<>();

    public Access(Database database, String login, boolean sysadmin) {
        this.database = database;
        this.sysadmin = sysadmin;
        this.user = sysadmin
                ? "dbo"
                : database.principals.values().stream()
                        .filter(principal -> principal.login().equalsIgnoreCase(login))
                        .map(Principal::name)
                        .findFirst()
                        .orElse("guest");
        include(Database.key(user));
        include("public");
        if (user.equals("dbo")) {
            include("db_owner");
        }
    }

    private void include(String principal) {
        if (identities.add(principal)) {
            database.memberships.keySet().stream()
                    .filter(membership -> membership.member().equals(principal))
                    .forEach(membership -> include(membership.role()));
        }
    }

    public String user() {
        return user;
    }

    /** Guests are let into the system databases only. */
    public boolean mayConnect() {
        if (database.flags.containsKey(Database.RESTRICTED)) {
            return sysadmin || identities.contains("db_owner");
        }
        return !user.equals("guest") || database.id() <= 4;
    }

    public boolean sysadmin() {
        return sysadmin;
    }

    /** True for a sysadmin and for members of {@code db_owner}. */
    public boolean owner() {
        return sysadmin || identities.contains("db_owner");
    }

    public boolean member(String role) {
        return identities.contains(Database.key(role)) || (sysadmin && role.equalsIgnoreCase("db_owner"));
    }

    /** Whether a permission on the database is held, such as {@code VIEW DATABASE STATE}. */
    public boolean has(String permission) {
        return decide(permission, List.of(""), false);
    }

    public boolean hasOnSchema(String permission, String schema) {
        return decide(permission, List.of("", Database.key(schema)), byRole(permission));
    }

    public boolean has(String permission, SchemaObject object) {
        return sysadmin
                || decide(permission, List.of("", Database.key(object.schema()), object.id()), byRole(permission));
    }

    /** Metadata shows an object only to those who hold some permission on it. */
    public boolean sees(SchemaObject object) {
        return sysadmin || ON_OBJECTS.stream().anyMatch(permission -> has(permission, object));
    }

    private boolean byRole(String permission) {
        return switch (permission) {
            case "SELECT" -> identities.contains("db_datareader");
            case "INSERT", "UPDATE", "DELETE" -> identities.contains("db_datawriter");
            case "ALTER" -> identities.contains("db_ddladmin");
            default -> false;
        };
    }

    private boolean decide(String permission, List<Object> securables, boolean byRole) {
        if (sysadmin) {
            return true;
        }
        boolean granted = byRole || owner();
        for (String identity : identities) {
            for (Object securable : securables) {
                for (String name : List.of(permission, "CONTROL")) {
                    Boolean state = database.permissions.get(new Permission(identity, name, securable));
                    if (state != null && !state) {
                        return false;
                    }
                    granted |= state != null;
                }
            }
        }
        return granted && !(permission.equals("SELECT") && identities.contains("db_denydatareader"));
    }
}
