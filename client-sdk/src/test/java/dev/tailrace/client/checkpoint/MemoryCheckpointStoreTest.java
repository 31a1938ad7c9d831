package dev.tailrace.client.checkpoint;

import dev.tailrace.client.CheckpointStore;

class MemoryCheckpointStoreTest extends CheckpointStoreContract {
    private final MemoryCheckpointStore store = new MemoryCheckpointStore();

    @Override
    CheckpointStore open() {
        return store;
    }
}
