package dev.tailrace.client.internal.decode;

import dev.tailrace.client.LogPoint;
import dev.tailrace.client.NamedSubscription;
import dev.tailrace.client.Operation;
import dev.tailrace.client.TableSelection;
import dev.tailrace.v1.PartitionState;
import java.util.Optional;

/** The messages that describe named subscriptions. */
public final class NamedMessages {
    private NamedMessages() {}

    public static NamedSubscription subscription(dev.tailrace.v1.NamedSubscription message) {
        return new NamedSubscription(
                message.getName(),
                message.getSource(),
                message.getTablesList().stream().map(NamedMessages::selection).toList(),
                message.getOwner(),
                message.getPartitionsList().stream()
                        .map(NamedMessages::partition)
                        .toList());
    }

    private static NamedSubscription.Partition partition(PartitionState state) {
        return new NamedSubscription.Partition(
                state.getIndex(),
                Messages.position(state.getPosition()),
                Messages.point(state.getAcknowledged()).map(LogPoint::lsn),
                state.hasLag() ? Optional.of(Messages.duration(state.getLag())) : Optional.empty(),
                Optional.of(state.getWorker()).filter(worker -> !worker.isEmpty()));
    }

    private static TableSelection selection(dev.tailrace.v1.TableSelection table) {
        return new TableSelection(
                table.getTable(),
                table.getOperationsList().stream()
                        .map(operation -> Operation.valueOf(operation.name().replace("OPERATION_", "")))
                        .toList(),
                table.getColumnsList(),
                table.getWhenChangedList(),
                table.getOnlyChangedColumns(),
                table.getOmitBefore(),
                table.getPredicate());
    }
}
