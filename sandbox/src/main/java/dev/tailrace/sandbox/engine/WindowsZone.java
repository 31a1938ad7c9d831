package dev.tailrace.sandbox.engine;

import dev.tailrace.sandbox.types.Errors;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** A time zone as SQL Server names it. */
record WindowsZone(String id, String description) {
    static WindowsZone of(ZoneId zone) {
        return switch (zone.normalized().equals(ZoneOffset.UTC) ? "UTC" : zone.getId()) {
            case "UTC" -> new WindowsZone("UTC", "(UTC) Coordinated Universal Time");
            case "America/Los_Angeles" -> standard("Pacific", "-08:00) Pacific Time (US & Canada)");
            case "America/Denver" -> standard("Mountain", "-07:00) Mountain Time (US & Canada)");
            case "America/Chicago" -> standard("Central", "-06:00) Central Time (US & Canada)");
            case "America/New_York" -> standard("Eastern", "-05:00) Eastern Time (US & Canada)");
            case "Europe/London" -> standard("GMT", "+00:00) Dublin, Edinburgh, Lisbon, London");
            case "Europe/Berlin", "Europe/Amsterdam", "Europe/Rome", "Europe/Stockholm", "Europe/Vienna" ->
                standard("W. Europe", "+01:00) Amsterdam, Berlin, Bern, Rome, Stockholm, Vienna");
            case "Europe/Paris", "Europe/Madrid" -> standard("Romance", "+01:00) Brussels, Copenhagen, Madrid, Paris");
            case "Asia/Kolkata" -> standard("India", "+05:30) Chennai, Kolkata, Mumbai, New Delhi");
            case "Asia/Shanghai" -> standard("China", "+08:00) Beijing, Chongqing, Hong Kong, Urumqi");
            case "Asia/Tokyo" -> standard("Tokyo", "+09:00) Osaka, Sapporo, Tokyo");
            case "Australia/Sydney" -> standard("AUS Eastern", "+10:00) Canberra, Melbourne, Sydney");
            case "Pacific/Auckland" -> standard("New Zealand", "+12:00) Auckland, Wellington");
            default -> throw Errors.unsupported("The Windows name of the time zone " + zone);
        };
    }

    private static WindowsZone standard(String name, String description) {
        return new WindowsZone(name + " Standard Time", "(UTC" + description);
    }
}
