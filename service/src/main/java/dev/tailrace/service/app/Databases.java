package dev.tailrace.service.app;

import dev.tailrace.service.config.Checks;
import dev.tailrace.service.sql.Database;
import dev.tailrace.service.sql.Endpoint;
import dev.tailrace.service.sql.vertx.VertxDatabase;
import io.vertx.core.Vertx;

/** Picks the driver for an endpoint. */
public final class Databases {
    private Databases() {}

    /** The prefix is that of the endpoint's settings. */
    public static Database open(Vertx vertx, String prefix, Endpoint endpoint) {
        try {
            return new VertxDatabase(vertx, endpoint);
        } catch (IllegalArgumentException wrong) {
            throw Checks.refusal(prefix + wrong.getMessage());
        }
    }
}
