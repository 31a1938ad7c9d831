package dev.tailrace.service.sqlserver;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_SOURCE_MISCONFIGURED;
import static java.util.Objects.requireNonNull;

import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.sql.SqlSession;
import io.smallrye.mutiny.Uni;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The server's clock and zone. CDC records commit times on that clock, with no zone. */
final class ServerClock {
    private static final String VERSION = "SELECT CAST(SERVERPROPERTY('ProductMajorVersion') AS int),"
            + " CAST(SERVERPROPERTY('EngineEdition') AS int)";
    private static final int SQL_SERVER_2019 = 15;
    private static final int SQL_SERVER_2022 = 16;
    private static final Set<Integer> AZURE_EDITIONS = Set.of(5, 8);

    private final String setting;
    private final Optional<ZoneId> configured;
    private @Nullable ZoneId zone;
    private boolean confirmed;

    ServerClock(String source, Optional<ZoneId> configured) {
        setting = "tailrace.sources." + source + ".time-zone";
        this.configured = configured;
    }

    /** Must have succeeded before any other method is used. */
    Uni<Void> learnZone(SqlSession sql) {
        if (confirmed) {
            return Steps.done();
        }
        return configured
                .map(Steps::just)
                .orElseGet(() -> ask(sql))
                .invoke(learnt -> zone = learnt)
                .chain(() -> now(sql))
                .replaceWithVoid();
    }

    private Uni<ZoneId> ask(SqlSession sql) {
        return sql.query(VERSION).chain(rows -> {
            int version = rows.get(0).optional(0, Integer.class).orElse(0);
            if (version >= SQL_SERVER_2022
                    || AZURE_EDITIONS.contains(rows.get(0).integer(1))) {
                return sql.query("SELECT CURRENT_TIMEZONE_ID()")
                        .map(id -> fromWindows(id.get(0).text(0)));
            }
            if (version == SQL_SERVER_2019) {
                // This has only a display name, in the server's language, but that of UTC starts alike in all.
                return sql.query("SELECT CURRENT_TIMEZONE()")
                        .map(name -> fromWindows(name.get(0).text(0).startsWith("(UTC) ") ? "UTC" : ""));
            }
            throw unknown();
        });
    }

    private ZoneId fromWindows(String id) {
        return ServerZones.find(id).orElseThrow(this::unknown);
    }

    private TailraceException unknown() {
        return new TailraceException(
                ERROR_REASON_SOURCE_MISCONFIGURED,
                "This SQL Server cannot name its time zone, in which it records commit times. Set " + setting
                        + " to that zone, such as Europe/Berlin or UTC.");
    }

    /** Also holds the zone against the server's present offset. */
    Uni<Instant> now(SqlSession sql) {
        return sql.query("SELECT SYSDATETIMEOFFSET()").map(rows -> {
            OffsetDateTime now = rows.get(0).get(0, OffsetDateTime.class);
            confirmed = rules().getOffset(now.toInstant()).equals(now.getOffset());
            if (!confirmed) {
                throw new TailraceException(
                        ERROR_REASON_SOURCE_MISCONFIGURED,
                        "The server's clock is at offset %s, which does not fit the zone %s. Set %s to the server's zone."
                                .formatted(now.getOffset(), zone(), setting));
            }
            return now.toInstant();
        });
    }

    ZoneId zone() {
        return requireNonNull(zone);
    }

    ZoneRules rules() {
        return zone().getRules();
    }

    /** The repeated hour that a local time lies in, if any. */
    Optional<ZoneOffsetTransition> foldAt(LocalDateTime local) {
        return Optional.ofNullable(rules().getTransition(local)).filter(ZoneOffsetTransition::isOverlap);
    }

    /** The latest instant that the local time can mean and that is not after the limit, or else the earliest. */
    Instant notAfter(LocalDateTime local, Instant limit) {
        ZonedDateTime first = local.atZone(zone());
        Instant second = first.withLaterOffsetAtOverlap().toInstant();
        return second.isAfter(limit) ? first.toInstant() : second;
    }
}
