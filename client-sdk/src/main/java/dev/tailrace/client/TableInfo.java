package dev.tailrace.client;

import java.util.Optional;

/**
 * A captured table and the range of changes that it retains, which is absent until capture reaches its enabling.
 *
 * @param problem why it cannot be subscribed to; empty when it can
 */
public record TableInfo(TableSchema schema, Optional<LogPoint> earliest, Optional<LogPoint> latest, String problem) {}
