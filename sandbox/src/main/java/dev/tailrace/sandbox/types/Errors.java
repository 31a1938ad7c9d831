package dev.tailrace.sandbox.types;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.api.SqlType;

/** The errors that are raised from several places. */
public final class Errors {
    /** Azure SQL Database's number for a feature that it lacks. */
    public static final int UNSUPPORTED = 40517;

    private Errors() {}

    public static SqlError unsupported(String what) {
        return new SqlError(UNSUPPORTED, what + " is not supported by the sandbox.");
    }

    public static SqlError overflow(SqlType type) {
        return new SqlError(
                8115, "Arithmetic overflow error converting expression to data type " + Types.name(type.kind()) + ".");
    }

    public static SqlError noObject(Object name) {
        return new SqlError(208, "Invalid object name '" + name + "'.");
    }

    public static SqlError noColumn(String name) {
        return new SqlError(207, "Invalid column name '" + name + "'.");
    }

    public static SqlError noDatabase(String name) {
        return new SqlError(911, "Database '" + name + "' does not exist.");
    }

    public static SqlError exists(String name) {
        return new SqlError(2714, "There is already an object named '" + name + "' in the database.");
    }

    public static SqlError notFound(int number, String kind, Object name) {
        return new SqlError(
                number,
                "Cannot find the %s '%s', because it does not exist or you do not have permission."
                        .formatted(kind, name));
    }

    public static SqlError notAllowed() {
        return new SqlError(15247, "User does not have permission to perform this action.");
    }

    public static SqlError deadlock() {
        return new SqlError(
                1205,
                13,
                "Transaction was deadlocked on lock resources with another process and has been chosen as the"
                        + " deadlock victim. Rerun the transaction.");
    }

    public static SqlError lockTimeout() {
        return new SqlError(1222, "Lock request time out period exceeded.");
    }
}
