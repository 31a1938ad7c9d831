package dev.tailrace.sandbox.api;

/** A column of a result set. Every column is sent as nullable. */
public record Column(String name, SqlType type) {}
