package dev.tailrace.bench.scenario;

import dev.tailrace.bench.Bench;
import dev.tailrace.bench.side.Debezium;
import dev.tailrace.bench.side.Pass;
import dev.tailrace.bench.side.Side;
import dev.tailrace.bench.tally.Job;
import dev.tailrace.bench.tally.Sum;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Has the sides read the same events, first in a new process and then again, and reports what each pass cost. */
record Race(Bench bench, String scenario, Sum written) {
    /** The cheapest CPU per million events, the highest rate and the least memory, each of whichever setting had it. */
    record Best(double cpu, double rate, double resident) {}

    /** Returns the cheapest warm pass. The side must not have read anything yet. */
    Pass run(String name, Side side, Job job) throws IOException {
        report(name + "-cold", side.drain(job, written));
        Pass warm = cheapest(bench, side, job, written);
        report(name + "-warm", warm);
        if (bench.server().isSandbox()) {
            figure(name + "-warm-sandbox-cpu", warm.perMillion(warm.sourceCpu()), "CPU s/million");
        }
        figure(name + "-peak-resident", side.process().peakResidentMegabytes(), "MB");
        return warm;
    }

    static Pass cheapest(Bench bench, Side side, Job job, Sum written) throws IOException {
        Pass warm = side.drain(job, written);
        for (int pass = 1; pass < bench.warmPasses(); pass++) {
            Pass next = side.drain(job, written);
            warm = next.cpu() < warm.cpu() ? next : warm;
        }
        return warm;
    }

    /** Runs each of Debezium's settings in a new process. */
    Best debezium(List<Map.Entry<String, Job>> settings, Function<Debezium, Job> job) throws IOException {
        Best best = new Best(Double.POSITIVE_INFINITY, 0, Double.POSITIVE_INFINITY);
        for (Map.Entry<String, Job> setting : settings) {
            try (Debezium debezium = bench.debezium()) {
                Pass warm = run(
                        "debezium-" + setting.getKey(),
                        debezium,
                        job.apply(debezium).with(setting.getValue()));
                best = new Best(
                        Math.min(best.cpu, warm.cpuPerMillion()),
                        Math.max(best.rate, warm.rate()),
                        Math.min(best.resident, debezium.process().peakResidentMegabytes()));
            }
        }
        return best;
    }

    private void report(String name, Pass pass) {
        figure(name + "-rate", pass.rate(), "events/s");
        figure(name + "-cpu", pass.cpuPerMillion(), "CPU s/million");
        if (pass.subscriberCpu() > 0) {
            figure(name + "-subscriber-cpu", pass.perMillion(pass.subscriberCpu()), "CPU s/million");
        }
    }

    private void figure(String name, double value, String unit) {
        bench.report().figure(scenario + "-" + name, value, unit);
    }
}
