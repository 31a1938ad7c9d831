package dev.tailrace.bench.side;

import dev.tailrace.bench.tally.Receipt;
import java.util.List;

/**
 * What one read of a known set of events cost.
 *
 * @param cpu CPU seconds of the process that reads the source
 * @param subscriberCpu CPU seconds of the process that it serves, if there is one
 * @param bytesRead by the process that reads the source
 */
public record Pass(
        long events,
        double seconds,
        double cpu,
        double subscriberCpu,
        double sourceCpu,
        long bytesRead,
        List<Receipt> receipts) {
    public static final Pass NOTHING = new Pass(0, 0, 0, 0, 0, 0, List.of());

    /** The difference between two readings of the meters. */
    public Pass since(Pass start, long events, List<Receipt> receipts) {
        return new Pass(
                events,
                seconds - start.seconds,
                cpu - start.cpu,
                subscriberCpu - start.subscriberCpu,
                sourceCpu - start.sourceCpu,
                bytesRead - start.bytesRead,
                receipts);
    }

    public double rate() {
        return events / seconds;
    }

    public double perMillion(double amount) {
        return amount * 1e6 / events;
    }

    public double cpuPerMillion() {
        return perMillion(cpu);
    }
}
