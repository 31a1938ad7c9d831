package dev.tailrace.client;

/** A database that the service reads. */
public record SourceInfo(String name, String database, SourceStatus status) {}
