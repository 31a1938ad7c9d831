package dev.tailrace.client.internal;

import static java.util.Objects.requireNonNull;

import dev.tailrace.client.admin.JobSettings;
import dev.tailrace.client.admin.SetupChange;
import dev.tailrace.client.admin.TableSetup;
import dev.tailrace.v1.CaptureSetup;
import dev.tailrace.v1.DisableDatabase;
import dev.tailrace.v1.DisableTables;
import dev.tailrace.v1.RetireInstances;
import java.util.Optional;

/** A change as a message. */
final class AdminRequests {
    private AdminRequests() {}

    static dev.tailrace.v1.SetupChange.Builder of(SetupChange change) {
        var message = dev.tailrace.v1.SetupChange.newBuilder();
        if (requireNonNull(change, "change") instanceof SetupChange.Setup setup) {
            return message.setSetup(CaptureSetup.newBuilder()
                    .addAllTables(
                            setup.tables().stream().map(AdminRequests::table).toList())
                    .setJobs(jobs(setup.jobs()))
                    .setRoll(setup.roll())
                    .setPrune(setup.prune()));
        } else if (change instanceof SetupChange.Roll roll) {
            return message.setRoll(table(roll.table()));
        } else if (change instanceof SetupChange.Retire retire) {
            return message.setRetire(RetireInstances.newBuilder().addAllTables(retire.tables()));
        } else if (change instanceof SetupChange.DisableTables disable) {
            return message.setDisableTables(DisableTables.newBuilder().addAllTables(disable.tables()));
        }
        return message.setDisableDatabase(DisableDatabase.getDefaultInstance());
    }

    private static dev.tailrace.v1.TableSetup table(TableSetup table) {
        var message = dev.tailrace.v1.TableSetup.newBuilder()
                .setTable(table.table())
                .addAllColumns(table.columns())
                .addAllExclude(table.exclude());
        Optional.ofNullable(table.instance()).ifPresent(message::setInstance);
        Optional.ofNullable(table.role()).ifPresent(message::setRole);
        Optional.ofNullable(table.filegroup()).ifPresent(message::setFilegroup);
        Optional.ofNullable(table.index()).ifPresent(message::setIndex);
        Optional.ofNullable(table.netChanges()).ifPresent(message::setNetChanges);
        Optional.ofNullable(table.allowPartitionSwitch()).ifPresent(message::setAllowPartitionSwitch);
        return message.build();
    }

    private static dev.tailrace.v1.JobSettings jobs(JobSettings jobs) {
        var message = dev.tailrace.v1.JobSettings.newBuilder();
        Optional.ofNullable(jobs.maxTransactions()).ifPresent(message::setMaxTransactions);
        Optional.ofNullable(jobs.maxScans()).ifPresent(message::setMaxScans);
        Optional.ofNullable(jobs.pollingInterval()).map(AdminRequests::duration).ifPresent(message::setPollingInterval);
        Optional.ofNullable(jobs.retention()).map(AdminRequests::duration).ifPresent(message::setRetention);
        Optional.ofNullable(jobs.threshold()).ifPresent(message::setThreshold);
        return message.build();
    }

    private static com.google.protobuf.Duration duration(java.time.Duration time) {
        return com.google.protobuf.Duration.newBuilder()
                .setSeconds(time.getSeconds())
                .setNanos(time.getNano())
                .build();
    }
}
