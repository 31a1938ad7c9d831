package dev.tailrace.cli;

import dev.tailrace.client.LogPoint;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lines of cells, in aligned columns. */
final class Grid {
    private final List<List<String>> lines = new ArrayList<>();

    void add(String... cells) {
        lines.add(Stream.of(cells).map(Printable::of).toList());
    }

    void print(Terminal terminal) throws IOException {
        Map<Integer, Integer> widths = new HashMap<>();
        lines.forEach(cells -> IntStream.range(0, cells.size())
                .forEach(i -> widths.merge(i, cells.get(i).length(), Math::max)));
        for (List<String> cells : lines) {
            StringBuilder line = new StringBuilder();
            for (int i = 0; i < cells.size(); i++) {
                line.append(cells.get(i))
                        .append(" "
                                .repeat(widths.getOrDefault(i, 0) - cells.get(i).length() + 2));
            }
            terminal.print(line.toString().stripTrailing());
        }
    }

    static String cell(Optional<LogPoint> point) {
        return point.map(known -> known.lsn() + " " + ChangePrinter.COMMIT_TIME.format(known.time()))
                .orElse("-");
    }
}
