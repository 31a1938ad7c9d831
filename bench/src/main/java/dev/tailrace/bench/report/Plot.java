package dev.tailrace.bench.report;

import static java.util.Objects.requireNonNull;

import java.util.List;

/** Draws each figure as a bar from its target, on a logarithmic scale: to the right where it is better. */
final class Plot {
    private static final int ROW = 18;
    private static final int TOP = 40;
    private static final int TARGET_X = 520;
    private static final int DOUBLING = 40;
    private static final int MOST_DOUBLINGS = 4;

    private Plot() {}

    static String of(List<Measure> measures) {
        int height = TOP + ROW * measures.size() + ROW;
        StringBuilder svg = new StringBuilder("""
                <svg xmlns="http://www.w3.org/2000/svg" width="800" height="%d" font-family="sans-serif" font-size="12">
                <rect width="100%%" height="100%%" fill="white"/>
                """.formatted(height));
        for (int doublings = -MOST_DOUBLINGS; doublings <= MOST_DOUBLINGS; doublings += 2) {
            int x = TARGET_X + doublings * DOUBLING;
            String label =
                    doublings == 0 ? "target" : (1 << Math.abs(doublings)) + (doublings < 0 ? "x worse" : "x better");
            svg.append("""
                    <text x="%d" y="20" text-anchor="middle">%s</text><path d="M%d 28V%d" stroke="%s"/>
                    """.formatted(x, label, x, height - ROW / 2, doublings == 0 ? "black" : "#ddd"));
        }
        for (int i = 0; i < measures.size(); i++) {
            svg.append(bar(measures.get(i), TOP + i * ROW));
        }
        return svg.append("</svg>\n").toString();
    }

    private static String bar(Measure measure, int y) {
        Measure.Target target = requireNonNull(measure.target());
        boolean met = target.isMetBy(measure.value());
        double doublings = Math.abs(Math.log(Math.max(0, measure.value()) / target.limit()) / Math.log(2));
        long length = Math.max(1, Math.round(DOUBLING * Math.min(MOST_DOUBLINGS, doublings)));
        return """
                <text x="10" y="%d">%s</text><rect x="%d" y="%d" width="%d" height="12" fill="%s"/>\
                <text x="790" y="%d" text-anchor="end">%s</text>
                """.formatted(
                        y + 10,
                        measure.name(),
                        met ? TARGET_X : TARGET_X - length,
                        y,
                        length,
                        met ? "#2166ac" : "#d6604d",
                        y + 10,
                        Measure.format(measure.value()));
    }
}
