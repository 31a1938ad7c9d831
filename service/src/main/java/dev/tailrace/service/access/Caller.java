package dev.tailrace.service.access;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_PERMISSION_DENIED;

import dev.tailrace.service.catalog.Grants;
import dev.tailrace.service.catalog.NamePattern;
import dev.tailrace.service.error.TailraceException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Who is calling, and what they are granted. Whatever is not granted is denied. */
public final class Caller {
    /** Whoever calls a service that has no access control. */
    public static final Caller ANYONE = new Caller(
            "anyone",
            "anyone",
            List.of(new Grant("*", List.of(NamePattern.parse("*")), List.of())),
            List.of("*"),
            true,
            Optional.empty());

    private final String name;
    private final String identity;
    private final List<Grant> grants;
    private final List<String> administers;
    private final boolean metrics;
    private final Optional<Instant> expires;

    Caller(
            String name,
            String identity,
            List<Grant> grants,
            List<String> administers,
            boolean metrics,
            Optional<Instant> expires) {
        this.name = name;
        this.identity = identity;
        this.grants = grants;
        this.administers = administers;
        this.metrics = metrics;
        this.expires = expires;
    }

    /** A token can match several callers of the settings. It has the grants of all, and their names joined by a plus. */
    static Caller of(List<Caller> matched, String identity, Optional<Instant> expires) {
        return new Caller(
                matched.stream().map(Caller::name).collect(Collectors.joining("+")),
                identity,
                matched.stream().flatMap(each -> each.grants.stream()).toList(),
                matched.stream().flatMap(each -> each.administers.stream()).toList(),
                matched.stream().anyMatch(each -> each.metrics),
                expires);
    }

    /** As in the settings. */
    public String name() {
        return name;
    }

    /** Whether it is every caller that the given name stands for, and so has all of their grants. */
    public boolean includes(String other) {
        return Set.copyOf(Arrays.asList(name.split("\\+", -1))).containsAll(Arrays.asList(other.split("\\+", -1)));
    }

    /** When its token expires. */
    public Optional<Instant> expires() {
        return expires;
    }

    public boolean reads(String source) {
        return grants.stream().anyMatch(grant -> Grant.names(grant.source(), source));
    }

    public boolean administers(String source) {
        return administers.stream().anyMatch(granted -> Grant.names(granted, source));
    }

    /** Whether it may know that the source exists. */
    public boolean sees(String source) {
        return reads(source) || administers(source);
    }

    public boolean seesAny() {
        return !grants.isEmpty() || !administers.isEmpty();
    }

    /** Throws if it may read nothing of the source. */
    public Grants grants(String source) {
        require(reads(source), "read source '" + source + "'");
        return Grant.union(grants.stream()
                .filter(grant -> Grant.names(grant.source(), source))
                .toList());
    }

    public void requireAdmin(String source) {
        require(administers(source), "administer source '" + source + "'");
    }

    public void requireMetrics() {
        require(metrics, "read metrics");
    }

    public void require(boolean granted, String action) {
        if (!granted) {
            throw new TailraceException(
                    ERROR_REASON_PERMISSION_DENIED,
                    "Caller '" + name + "' may not " + action + ". The service's operator can grant it.");
        }
    }

    /** For the access log. */
    @Override
    public String toString() {
        return name.equals(identity) ? name : name + " (" + identity + ")";
    }
}
