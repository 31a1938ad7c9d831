package dev.tailrace.service.view;

import static java.util.Objects.requireNonNull;

import dev.tailrace.service.catalog.Grants;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.encoding.EncodedChange;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.position.Coordinate;
import dev.tailrace.v1.Change;
import dev.tailrace.v1.Partition;
import dev.tailrace.v1.TableSelection;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A subscriber's views of the instances that it is reading. Immutable, so that filtering can run on any thread. */
public final class Views {
    public static final Views NONE = none(Grants.ALL, Partition.getDefaultInstance());

    /** Which of the filters to apply. */
    public enum Stage {
        ALL,
        SELECT,
        SHAPE
    }

    private final Grants grants;
    private final Partition partition;
    private final Map<Integer, TableView> bySchemaId;
    private final Map<Integer, Object> filtering = new HashMap<>();

    private Views(Grants grants, Partition partition, Map<Integer, TableView> bySchemaId) {
        this.grants = grants;
        this.partition = partition;
        this.bySchemaId = bySchemaId;
        bySchemaId.values().stream()
                .filter(view -> !view.isPlain())
                .forEach(view -> filtering.put(view.instance().schemaId(), view.effect()));
    }

    /** No views yet, for a subscriber with those grants and that share of the keys. */
    public static Views none(Grants grants, Partition partition) {
        return new Views(grants, partition, Map.of());
    }

    /** For changes that are already of the subscriber's partition. */
    public static Views of(Collection<TableView> views) {
        return new Views(
                NONE.grants,
                NONE.partition,
                views.stream().collect(Collectors.toMap(view -> view.instance().schemaId(), view -> view)));
    }

    /** Views of exactly these instances, compiled only where this has none yet. */
    public Views of(Map<Instance, TableSelection> wanted) {
        Map<Integer, TableView> views = new HashMap<>();
        wanted.forEach((instance, filters) -> {
            TableView known = bySchemaId.get(instance.schemaId());
            boolean fits = known != null
                    && known.instance().equals(instance)
                    && known.filters().equals(filters);
            views.put(instance.schemaId(), fits ? known : new TableView(new Scope(instance, grants), filters));
        });
        if (isPartitioned()) {
            views.values().forEach(view -> view.requireKey("Partitions"));
        }
        return new Views(grants, partition, views);
    }

    public TableView get(Instance instance) {
        return requireNonNull(bySchemaId.get(instance.schemaId()));
    }

    public boolean includes(Instance instance) {
        return bySchemaId.containsKey(instance.schemaId());
    }

    public Collection<TableView> all() {
        return bySchemaId.values();
    }

    public boolean arePlain() {
        return filtering.isEmpty() && !isPartitioned();
    }

    private boolean isPartitioned() {
        return partition.getCount() > 1;
    }

    /** Equal for subscribers for whom {@link #apply} gives the same result. */
    public Object key(Stage stage) {
        return isPartitioned() ? List.of(stage, filtering, partition, bySchemaId.keySet()) : List.of(stage, filtering);
    }

    /** Changes of other tables pass untouched. */
    public Filtered apply(List<EncodedChange> changes, Stage stage) {
        List<EncodedChange> kept = new ArrayList<>();
        NavigableMap<Coordinate, TailraceException> failures = new TreeMap<>();
        TailraceException failure = null;
        for (EncodedChange change : changes) {
            if (isPartitioned()
                    && includes(change.instance())
                    && KeyHash.partition(change, partition.getCount()) != partition.getIndex()) {
                continue;
            }
            if (!filtering.containsKey(change.instance().schemaId())) {
                kept.add(change);
                continue;
            }
            try {
                apply(get(change.instance()), change.decode(), stage)
                        .map(change::with)
                        .ifPresent(kept::add);
            } catch (TailraceException unjudged) {
                // One exception serves for a run of like failures, which could otherwise outweigh the segment.
                if (failure == null || !Objects.equals(failure.getMessage(), unjudged.getMessage())) {
                    failure = unjudged;
                }
                failures.putIfAbsent(change.at(), failure);
            }
        }
        return new Filtered(kept, failures);
    }

    private static Optional<Change> apply(TableView view, Change change, Stage stage) {
        return switch (stage) {
            case ALL -> view.select(change).flatMap(view::shape);
            case SELECT -> view.select(change);
            case SHAPE -> view.shape(change);
        };
    }
}
