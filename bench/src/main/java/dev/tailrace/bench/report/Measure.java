package dev.tailrace.bench.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One figure.
 *
 * @param target null for a figure that is only reported
 */
public record Measure(
        String name, double value, String unit, @Nullable Target target) {
    /** A bound that the figure should reach. */
    public record Target(double limit, boolean upper) {
        public static Target atMost(double limit) {
            return new Target(limit, true);
        }

        public static Target atLeast(double limit) {
            return new Target(limit, false);
        }

        /** A figure that could not be computed meets no target. */
        public boolean isMetBy(double value) {
            return Double.isFinite(value) && (upper ? value <= limit : value >= limit);
        }
    }

    List<String> cells() {
        return List.of(
                name,
                format(value),
                unit,
                target == null ? "" : (target.upper ? "<= " : ">= ") + format(target.limit),
                target == null ? "" : target.isMetBy(value) ? "met" : "MISSED");
    }

    static String format(double number) {
        if (!Double.isFinite(number) || Math.abs(number) >= 1_000) {
            return String.format(Locale.ROOT, "%,.0f", number);
        }
        return BigDecimal.valueOf(number)
                .round(new MathContext(3))
                .stripTrailingZeros()
                .toPlainString();
    }
}
