package dev.tailrace.cli;

import dev.tailrace.client.Times;
import dev.tailrace.client.admin.JobSettings;
import dev.tailrace.client.admin.SetupChange;
import dev.tailrace.client.admin.TableSetup;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what {@code tailrace apply} is given. docs/setup.md describes the format. */
final class CaptureFile {
    private CaptureFile() {}

    static SetupChange.Setup read(Yaml file) {
        Map<String, Yaml> top = file.map("tables", "jobs", "prune");
        boolean prune = Boolean.TRUE.equals(get(top, "prune", Yaml::flag));
        List<TableSetup> tables = Stream.ofNullable(top.get("tables"))
                .flatMap(list -> list.list().stream())
                .map(CaptureFile::table)
                .toList();
        if (prune && tables.isEmpty()) {
            throw file.mistake("prune would disable every table, as none is listed.");
        }
        return new SetupChange.Setup(
                tables, Objects.requireNonNullElse(get(top, "jobs", CaptureFile::jobs), JobSettings.NONE), true, prune);
    }

    private static TableSetup table(Yaml entry) {
        if (!entry.isMap()) {
            return TableSetup.of(entry.text());
        }
        Map<String, Yaml> keys = entry.map(
                "table",
                "columns",
                "exclude",
                "instance",
                "role",
                "filegroup",
                "index",
                "net-changes",
                "allow-partition-switch");
        String table = get(keys, "table", Yaml::text);
        if (table == null) {
            throw entry.mistake("The entry names no table.");
        }
        return new TableSetup(
                table,
                Objects.requireNonNullElse(get(keys, "columns", Yaml::names), List.of()),
                Objects.requireNonNullElse(get(keys, "exclude", Yaml::names), List.of()),
                get(keys, "instance", Yaml::text),
                get(keys, "role", Yaml::text),
                get(keys, "filegroup", Yaml::text),
                get(keys, "index", Yaml::text),
                get(keys, "net-changes", Yaml::flag),
                get(keys, "allow-partition-switch", Yaml::flag));
    }

    private static JobSettings jobs(Yaml entry) {
        Map<String, Yaml> keys = entry.map("max-trans", "max-scans", "polling-interval", "retention", "threshold");
        return new JobSettings(
                get(keys, "max-trans", Yaml::number),
                get(keys, "max-scans", Yaml::number),
                get(keys, "polling-interval", value -> value.as(Times::duration)),
                get(keys, "retention", value -> value.as(Times::duration)),
                get(keys, "threshold", value -> (long) value.number()));
    }

    private static <T> @Nullable T get(Map<String, Yaml> keys, String key, Function<Yaml, T> read) {
        Yaml value = keys.get(key);
        return value == null ? null : read.apply(value);
    }
}
