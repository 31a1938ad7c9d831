package dev.tailrace.client.internal.decode;

import dev.tailrace.client.Batch;
import dev.tailrace.client.Position;
import dev.tailrace.client.TableSchema;
import dev.tailrace.client.UnavailableException;
import java.time.Duration;
import java.util.Optional;

/** What a stream has to tell. */
public sealed interface Event {
    /** A call has begun. */
    record Began(String endpoint, Optional<Position> position, Duration heartbeatInterval) implements Event {}

    record Schema(TableSchema schema) implements Event {}

    record Data(Batch batch) implements Event {}

    /** A call failed, and another follows after the delay. */
    record Interrupted(UnavailableException cause, Duration delay) implements Event {}

    /** The stream has reached the requested end. */
    record Ended() implements Event {}
}
