package dev.tailrace.system.archive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.Empty;
import dev.tailrace.v1.AcknowledgeRequest;
import dev.tailrace.v1.CreateSubscriptionRequest;
import dev.tailrace.v1.JoinRequest;
import dev.tailrace.v1.ListSubscriptionsRequest;
import dev.tailrace.v1.NamedSubscriptionServiceGrpc;
import dev.tailrace.v1.NamedSubscriptionServiceGrpc.NamedSubscriptionServiceBlockingStub;
import dev.tailrace.v1.Start;
import dev.tailrace.v1.TableSelection;
import io.grpc.Metadata;
import io.grpc.stub.MetadataUtils;
import org.junit.jupiter.api.Test;

/** Uses the archive's service, which has both callers and a state database. */
class AdministeredSubscriptionTest extends ArchivingTest {
    @Test
    void anAdministratorSeesNoPositionAndTakesNoLease() {
        String position = as("root")
                .createSubscription(CreateSubscriptionRequest.newBuilder()
                        .setName("owned")
                        .setSource("main")
                        .addTables(TableSelection.newBuilder().setTable("clock"))
                        .setStart(Start.newBuilder().setEarliest(Empty.getDefaultInstance()))
                        .build())
                .getSubscription()
                .getPartitions(0)
                .getPosition();

        assertThat(position).isNotEmpty();
        assertThat(as("operator")
                        .listSubscriptions(ListSubscriptionsRequest.getDefaultInstance())
                        .getSubscriptionsList())
                .singleElement()
                .satisfies(listed ->
                        assertThat(listed.getPartitions(0).getPosition()).isEmpty());
        assertThatThrownBy(() -> as("operator")
                        .join(JoinRequest.newBuilder()
                                .setName("owned")
                                .setWorker("w")
                                .build()))
                .hasMessageContaining("PERMISSION_DENIED");
        assertThatThrownBy(() -> as("operator")
                        .acknowledge(AcknowledgeRequest.newBuilder()
                                .setName("owned")
                                .setPosition(position)
                                .build()))
                .hasMessageContaining("PERMISSION_DENIED");
    }

    private NamedSubscriptionServiceBlockingStub as(String caller) {
        Metadata headers = new Metadata();
        headers.put(
                Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER), "Bearer " + Shared.token(caller));
        return NamedSubscriptionServiceGrpc.newBlockingStub(
                        shared.service.stub().getChannel())
                .withInterceptors(MetadataUtils.newAttachHeadersInterceptor(headers));
    }
}
