package dev.tailrace.sandbox.cdc;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.catalog.Context;
import dev.tailrace.sandbox.catalog.Database;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A database's capture instances. Like the catalog, it changes at once and changes back on a rollback. */
final class Instances {
    private final Map<String, Instance> byName = new ConcurrentHashMap<>();
    private final Set<Integer> gone = ConcurrentHashMap.newKeySet();

    Instances copy() {
        var copy = new Instances();
        copy.byName.putAll(byName);
        copy.gone.addAll(gone);
        return copy;
    }

    void add(Context context, Instance instance) {
        byName.put(Database.key(instance.name()), instance);
        context.onRollback(() -> byName.remove(Database.key(instance.name())));
    }

    void remove(Context context, Instance instance) {
        byName.remove(Database.key(instance.name()));
        context.onRollback(() -> byName.put(Database.key(instance.name()), instance));
        context.journal(new Entry.OnCommit(() -> gone.add(instance.id())));
    }

    /** Whether its removal has committed, so that capture may drop its changes. */
    boolean gone(Instance instance) {
        return gone.contains(instance.id());
    }

    boolean isEmpty() {
        return byName.isEmpty();
    }

    /** Oldest first. */
    List<Instance> all() {
        return byName.values().stream()
                .sorted(Comparator.comparingInt(Instance::id))
                .toList();
    }

    /** Oldest first. */
    List<Instance> of(int sourceId) {
        return byName.values().stream()
                .filter(instance -> instance.sourceId() == sourceId)
                .sorted(Comparator.comparingInt(Instance::id))
                .toList();
    }

    Optional<Instance> named(@Nullable Object name) {
        return Optional.ofNullable(byName.get(Database.key(Sql.text(name))));
    }

    Optional<Instance> readable(Context context, @Nullable Object name) {
        return named(name).filter(instance -> instance.readable(context));
    }

    Instance require(Context context, @Nullable Object name) {
        return readable(context, name).orElseThrow(Instances::missing);
    }

    static SqlError missing() {
        return new SqlError(22981, "Object does not exist or access is denied.");
    }
}
