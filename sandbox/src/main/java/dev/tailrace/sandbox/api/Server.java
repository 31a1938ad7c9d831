package dev.tailrace.sandbox.api;

/** The SQL engine as the wire protocol sees it. Safe for use from many threads. */
public interface Server {
    /**
     * Opens a session.
     *
     * @param database empty for the login's default
     * @param disconnect closes the client's socket, for {@code KILL} and its like
     * @throws SqlError 18456 for a wrong login, 4060 for a database that cannot be opened
     */
    Session login(String user, String password, String database, String application, Runnable disconnect);
}
