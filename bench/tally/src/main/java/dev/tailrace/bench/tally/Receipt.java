package dev.tailrace.bench.tally;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;

/**
 * What one subscriber received.
 *
 * @param arrivals when each sampled event arrived, as {@link Tally#now}
 */
public record Receipt(Sum sum, List<Long> arrivals) {
    String format() {
        return Stream.concat(Stream.of(sum.events(), sum.checksum()), arrivals.stream())
                .map(String::valueOf)
                .collect(joining(","));
    }

    public static Receipt parse(String text) {
        List<Long> numbers = Stream.of(text.split(",")).map(Long::valueOf).toList();
        return new Receipt(new Sum(numbers.get(0), numbers.get(1)), numbers.subList(2, numbers.size()));
    }
}
