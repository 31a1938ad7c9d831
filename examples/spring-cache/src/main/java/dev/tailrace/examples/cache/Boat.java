package dev.tailrace.examples.cache;

import java.math.BigDecimal;

/** The columns of dbo.Boat that the application needs. */
record Boat(int id, String name, BigDecimal price) {}
