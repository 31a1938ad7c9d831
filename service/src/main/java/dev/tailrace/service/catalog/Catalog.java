package dev.tailrace.service.catalog;

import static java.util.Objects.requireNonNull;

import dev.tailrace.service.position.Lsn;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;

/**
 * The captured tables of a source at one moment. A reader returns the same object for as long as nothing changes, so
 * identity shows that nothing did.
 */
public final class Catalog {
    private final long layout;
    private final List<Table> tables;
    private final Map<Integer, Integer> indexes = new HashMap<>();
    private final TreeSet<Lsn> starts = new TreeSet<>();

    public Catalog(long layout, List<Table> tables) {
        this.layout = layout;
        this.tables = List.copyOf(tables);
        for (Table table : tables) {
            indexes.put(table.id(), indexes.size());
            table.captures().forEach(capture -> starts.add(capture.start()));
        }
    }

    /** Stays the same while only low-water marks move, and with it the order of the tables. It never goes back. */
    public long layout() {
        return layout;
    }

    public List<Table> tables() {
        return tables;
    }

    public Optional<Table> table(int id) {
        return Optional.ofNullable(indexes.get(id)).map(tables::get);
    }

    /** The place in {@link #tables} of a table that is there. */
    public int indexOf(int id) {
        return requireNonNull(indexes.get(id));
    }

    /** The next LSN after this one at which a table joins or changes its instance, or {@link Lsn#MAX}. */
    public Lsn nextStart(Lsn after) {
        return Objects.requireNonNullElse(starts.higher(after), Lsn.MAX);
    }

    /** Whether some instance covers the LSN, in which case cleanup cannot have removed its mapping row. */
    public boolean retains(Lsn lsn) {
        return starts.floor(lsn) != null;
    }
}
