package dev.tailrace.client;

/** A statement that altered a selected table, as it was run. */
public record Ddl(String table, Lsn lsn, String command) {}
