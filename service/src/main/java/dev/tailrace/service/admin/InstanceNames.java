package dev.tailrace.service.admin;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Hands out names for capture instances, which are unique in a database. */
final class InstanceNames {
    /** {@code sp_cdc_disable_table} takes this to mean both instances of a table. */
    static final String BOTH = "all";

    private static final int MAX_LENGTH = 100;
    private static final int MAX_STEM = MAX_LENGTH - 6;
    private static final Pattern VERSIONED = Pattern.compile("(?is)(.+)_v(\\d{1,4})");

    /** The id of each name's table. */
    private final Map<String, Integer> taken = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    InstanceNames(List<CdcInstance> instances) {
        instances.forEach(instance -> taken.put(instance.name(), instance.tableId()));
    }

    static boolean isVersionOf(String name, String asked) {
        Matcher parts = VERSIONED.matcher(name);
        return name.equalsIgnoreCase(asked)
                || (parts.matches() && parts.group(1).equalsIgnoreCase(stem(asked)));
    }

    private static String stem(String name) {
        return name.substring(0, Math.min(name.length(), MAX_STEM));
    }

    /** Versions only go up, so that the name of a retired instance does not come back. */
    String take(UserTable table, String asked, Optional<CdcInstance> newest) {
        if (asked.length() > MAX_LENGTH || asked.strip().equalsIgnoreCase(BOTH)) {
            throw Names.invalid(
                    "A capture instance's name has at most " + MAX_LENGTH + " characters, and is not '" + BOTH + "'.");
        }
        if (taken.getOrDefault(asked, table.id()) != table.id()) {
            throw Names.invalid("Another table has a capture instance named " + asked + ". Choose another name.");
        }
        Optional<String> last =
                newest.map(CdcInstance::name).filter(name -> asked.isEmpty() || isVersionOf(name, asked));
        String name = last.orElse(
                        asked.isEmpty()
                                ? table.name().schema() + "_" + table.name().name()
                                : asked)
                .stripTrailing();
        Matcher parts = VERSIONED.matcher(name);
        boolean counted = last.isPresent() && !name.equalsIgnoreCase(asked) && parts.matches();
        String stem = stem(counted ? parts.group(1) : name);
        int version = counted ? Integer.parseInt(parts.group(2)) : 1;
        while (name.length() > MAX_LENGTH || taken.containsKey(name)) {
            name = stem + "_v" + ++version;
        }
        taken.put(name, table.id());
        return name;
    }
}
