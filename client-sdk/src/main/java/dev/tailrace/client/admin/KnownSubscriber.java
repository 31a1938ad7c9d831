package dev.tailrace.client.admin;

import dev.tailrace.client.Lsn;
import java.util.Optional;

/** A named subscription, the archive of a table, or a stream on the replica that was asked, and how far it has got. */
public record KnownSubscriber(String name, Optional<Lsn> reached) {}
