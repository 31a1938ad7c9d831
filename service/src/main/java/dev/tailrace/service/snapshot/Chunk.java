package dev.tailrace.service.snapshot;

import dev.tailrace.service.encoding.BatchFrame;
import dev.tailrace.service.encoding.EncodedChange;
import dev.tailrace.service.position.Key;
import dev.tailrace.service.position.Position;
import dev.tailrace.service.view.Views;
import java.util.List;
import java.util.Optional;

/** Rows of one table that were read while the stream rested, and are sent before it moves on. */
final class Chunk {
    private final Views views;
    private final List<EncodedChange> rows;
    private final int rowsRead;
    private final Optional<Key> lastKey;
    private int sent;

    /** The last key is that of the last row read, before any predicate; absent if that ended the table. */
    Chunk(Views views, List<EncodedChange> rows, int rowsRead, Optional<Key> lastKey) {
        this.views = views;
        this.rows = rows;
        this.rowsRead = rowsRead;
        this.lastKey = lastKey;
    }

    Views views() {
        return views;
    }

    /** The rows for the next batch. */
    List<EncodedChange> peek(int bytes) {
        BatchFrame.Filling batch = new BatchFrame.Filling(bytes);
        int next = sent;
        while (next < rows.size() && batch.add(rows.get(next))) {
            next++;
        }
        return batch.changes();
    }

    /** Returns the state once that many more rows are sent. */
    Position.Copying advance(Position.Copying state, int count) {
        int before = sent;
        sent += count;
        if (!isSent()) {
            return state.advanced(state.copying(), rows.get(sent - 1).key(), count);
        }
        List<Integer> left = state.copying()
                .subList(lastKey.isPresent() ? 0 : 1, state.copying().size());
        return state.advanced(left, lastKey.orElse(Key.START), rowsRead - before);
    }

    boolean isSent() {
        return sent == rows.size();
    }
}
