package dev.tailrace.client.checkpoint;

import dev.tailrace.client.CheckpointStore;
import dev.tailrace.client.Position;
import java.util.Optional;

/** Keeps a position for as long as the process lives. */
public final class MemoryCheckpointStore implements CheckpointStore {
    private volatile Optional<Position> position = Optional.empty();

    @Override
    public Optional<Position> load() {
        return position;
    }

    @Override
    public void save(Position reached) {
        position = Optional.of(reached);
    }
}
