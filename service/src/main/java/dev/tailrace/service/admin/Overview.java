package dev.tailrace.service.admin;

import dev.tailrace.service.position.Lsn;
import dev.tailrace.v1.CaptureInstance;
import dev.tailrace.v1.DescribeCaptureResponse;
import dev.tailrace.v1.JobSettings;
import java.util.List;

/** What was observed, as a message. */
final class Overview {
    private Overview() {}

    static DescribeCaptureResponse of(Observed observed, Audience audience) {
        DescribeCaptureResponse.Builder overview = DescribeCaptureResponse.newBuilder()
                .setDatabase(observed.server().database())
                .setServer(observed.server().toString())
                .setEnabled(observed.server().enabled())
                .addAllSubscribers(audience.all());
        observed.jobs()
                .filter(jobs -> !jobs.equals(JobSettings.getDefaultInstance()))
                .ifPresent(overview::setJobs);
        for (UserTable table : observed.captured()) {
            List<CdcInstance> instances = observed.instancesOf(table);
            for (int i = 0; i < instances.size(); i++) {
                CaptureInstance.Builder instance =
                        of(instances.get(i)).setTable(table.name().toString());
                if (i + 1 < instances.size()) {
                    instance.setSuperseded(true)
                            .addAllNeededBy(audience.before(instances.get(i + 1).start(), table, instances));
                }
                overview.addInstances(instance);
            }
        }
        observed.hidden().forEach(instance -> overview.addInstances(of(instance)));
        return overview.build();
    }

    private static CaptureInstance.Builder of(CdcInstance instance) {
        return CaptureInstance.newBuilder()
                .setName(instance.name())
                .setStartLsn(
                        instance.start().equals(Lsn.MAX) ? "" : instance.start().toString())
                .addAllColumns(instance.columns().values())
                .setRole(instance.role());
    }
}
