package dev.tailrace.service.simulation;

import dev.tailrace.service.position.Lsn;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A table of the database. Tests know it by its first name, which a rename only adds to. */
final class UserTable {
    static final String RENAMED = "_renamed";

    final int id;
    final Design design;
    final List<String> columns;
    final NavigableMap<Long, Map<String, Object>> rows = new TreeMap<>();
    /** Oldest first. */
    final List<CapturedRows> instances = new ArrayList<>();

    String name;

    UserTable(int id, String name, Design design) {
        this.id = id;
        this.name = name;
        this.design = design;
        columns = new ArrayList<>(design.columns);
    }

    static String firstName(String name) {
        return name.replace("dbo.", "").replace(RENAMED, "");
    }

    boolean covers(Lsn lsn) {
        return instances.stream().anyMatch(instance -> !instance.mark.isAfter(lsn));
    }
}
