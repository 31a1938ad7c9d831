package dev.tailrace.bench.report;

import java.util.List;
import java.util.stream.DoubleStream;

/** Summaries of samples. */
public final class Statistics {
    private Statistics() {}

    /** The smallest sample that at least this percentage of the samples do not exceed. */
    public static double percentile(DoubleStream samples, int percent) {
        double[] sorted = samples.sorted().toArray();
        if (sorted.length == 0) {
            throw new IllegalArgumentException("There are no samples");
        }
        return sorted[Math.max(0, (int) (((long) sorted.length * percent + 99) / 100) - 1)];
    }

    /** The median of the last third of a series over that of its middle third. The first third is its warm-up. */
    public static double growth(List<Double> series) {
        int third = series.size() / 3;
        return median(series.subList(series.size() - third, series.size())) / median(series.subList(third, 2 * third));
    }

    private static double median(List<Double> samples) {
        return percentile(samples.stream().mapToDouble(Double::doubleValue), 50);
    }
}
