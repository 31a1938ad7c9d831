package dev.tailrace.service.app;

import dev.tailrace.service.config.Checks;
import dev.tailrace.service.sql.Driver;
import dev.tailrace.service.sql.Endpoint;
import dev.tailrace.service.sql.Pool;
import dev.tailrace.service.sql.jdbc.JdbcDriver;
import dev.tailrace.service.sql.vertx.VertxDriver;
import io.vertx.core.Vertx;

/** Picks the driver for an endpoint. */
public final class Databases {
    private Databases() {}

    /** The prefix is that of the endpoint's settings. */
    public static Pool open(Vertx vertx, String prefix, Endpoint endpoint) {
        return new Pool(
                endpoint,
                Checks.under(
                        prefix,
                        () -> endpoint.jdbc()
                                .<Driver>map(url -> new JdbcDriver(vertx, endpoint, url))
                                .orElseGet(() -> new VertxDriver(vertx, endpoint))));
    }
}
