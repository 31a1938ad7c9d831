package dev.tailrace.service.sqlserver;

import com.ibm.icu.util.TimeZone;
import java.time.ZoneId;
import java.util.Optional;

/** The names of time zones. */
public final class ServerZones {
    private ServerZones() {}

    /** Takes an IANA name in any case, or a Windows name as SQL Server gives it. */
    public static Optional<ZoneId> find(String name) {
        return iana(name)
                .or(() -> Optional.ofNullable(TimeZone.getIDForWindowsID(name, null))
                        .flatMap(ServerZones::iana));
    }

    private static Optional<ZoneId> iana(String name) {
        return ZoneId.getAvailableZoneIds().stream()
                .filter(name::equalsIgnoreCase)
                .findFirst()
                .map(ZoneId::of);
    }
}
