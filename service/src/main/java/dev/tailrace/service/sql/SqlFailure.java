package dev.tailrace.service.sql;

import java.util.Set;

/** An error from SQL Server, or a connection that failed. */
public final class SqlFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** The number of a failure that is not the server's answer. */
    public static final int CONNECTION = 0;

    public static final int INVALID_OBJECT = 208;
    public static final int LOCK_TIMEOUT = 1222;
    public static final int CANNOT_OPEN_DATABASE = 4060;

    private static final Set<Integer> DENIED = Set.of(229, 230, 262, 297, 300, 371);
    private static final Set<Integer> LOGIN = Set.of(18452, 18456, 18470, 18486, 18487, 18488);
    private static final Set<Integer> DUPLICATE = Set.of(2601, 2627, 2714, 2759);
    private static final Set<Integer> NAMES = Set.of(207, INVALID_OBJECT);
    private static final Set<Integer> CONVERSION =
            Set.of(220, 232, 241, 242, 245, 248, 529, 2628, 8114, 8115, 8152, 8169);

    private final int number;

    /** The server's text is left out where it can quote a row's value, and so is the cause that holds it. */
    public SqlFailure(int number, String message, Throwable cause) {
        super(describe(number, message), CONVERSION.contains(number) ? null : cause);
        this.number = number;
    }

    private static String describe(int number, String message) {
        String text = CONVERSION.contains(number) ? "A value could not be converted" : message.strip();
        return text.replaceFirst("\\.$", "") + (number == CONNECTION ? "" : " (error " + number + ")");
    }

    public int number() {
        return number;
    }

    public boolean isDenied() {
        return DENIED.contains(number);
    }

    public boolean isLogin() {
        return LOGIN.contains(number);
    }

    /** Whether a key, a table or a schema was there already. */
    public boolean isDuplicate() {
        return DUPLICATE.contains(number);
    }

    /** Whether the same statement would fail again, on a connection that is in good order. */
    public boolean isAboutStatement() {
        return isDenied() || NAMES.contains(number) || CONVERSION.contains(number);
    }

    /** Whether the connection can be used further. */
    public boolean leavesConnection() {
        return isAboutStatement() || number == LOCK_TIMEOUT;
    }
}
