package dev.tailrace.client.internal;

import dev.tailrace.client.CheckpointStore;
import dev.tailrace.client.Position;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The position of finished work, and the one place where it is recorded. */
final class Progress {
    private final @Nullable CheckpointStore store;
    private volatile Optional<Position> reached = Optional.empty();
    private Optional<Position> saved = Optional.empty();

    Progress(@Nullable CheckpointStore store) {
        this.store = store;
    }

    Optional<Position> load() throws Exception {
        saved = store == null ? Optional.empty() : store.load();
        reached = saved;
        return saved;
    }

    Optional<Position> reached() {
        return reached;
    }

    /** Notes that everything up to the position is finished. */
    void reach(Position position) {
        reached = Optional.of(position);
    }

    /** Stores the position if it has moved. A store that refuses a position is not asked again. */
    void save() throws Exception {
        if (store != null && !reached.equals(saved)) {
            saved = reached;
            store.save(saved.orElseThrow());
        }
    }
}
