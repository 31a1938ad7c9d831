package dev.tailrace.service.config;

import dev.tailrace.service.catalog.NamePattern;
import dev.tailrace.service.catalog.TableSettings;
import dev.tailrace.service.source.SourceOptions;
import dev.tailrace.service.sql.Endpoint;
import dev.tailrace.service.sqlserver.ServerZones;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.eclipse.microprofile.config.Config;

/** One source's settings, checked. */
public record SourceDefinition(
        String name, Endpoint endpoint, Optional<ZoneId> zone, List<TableSettings> tables, SourceOptions options) {
    private static final int SEGMENT_BYTES = 2 << 20;

    public static String prefix(String source) {
        return "tailrace.sources." + source + ".";
    }

    public static SourceDefinition of(Config config, String name, Settings.SourceSettings settings, long cacheBytes) {
        String prefix = prefix(name);
        Checks.require(
                settings.maxRowsPerSecond() >= 0, prefix + "max-rows-per-second must be 0, for no limit, or more");
        SourceOptions options = new SourceOptions(
                Checks.positive(settings.activePollInterval(), prefix + "active-poll-interval"),
                Checks.positive(settings.quietPollInterval(), prefix + "quiet-poll-interval"),
                Checks.positive(settings.stallAfter(), prefix + "stall-after"),
                cacheBytes,
                SEGMENT_BYTES,
                settings.maxRowsPerSecond());
        List<TableSettings> tables = settings.tables().entrySet().stream()
                .map(table -> new TableSettings(
                        Checks.tableName(table.getKey(), prefix + "tables"),
                        table.getValue().instance().map(String::strip),
                        table.getValue().key().orElse(List.of()),
                        table.getValue().changedBy().map(NamePattern::unquote)))
                .toList();
        Optional<ZoneId> zone = settings.timeZone()
                .map(text -> ServerZones.find(text.strip())
                        .orElseThrow(() -> Checks.refusal(prefix
                                + "time-zone must be a zone such as Europe/Berlin, UTC or W. Europe Standard Time, not '"
                                + text + "'")));
        return new SourceDefinition(name, Endpoints.of(config, prefix, settings, "tailrace"), zone, tables, options);
    }
}
