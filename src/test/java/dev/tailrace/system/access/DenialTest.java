package dev.tailrace.system.access;

import static dev.tailrace.system.access.Guarded.key;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Empty;
import com.google.protobuf.Message;
import dev.tailrace.system.harness.SqlServer;
import dev.tailrace.v1.Start;
import dev.tailrace.v1.SubscribeRequest;
import dev.tailrace.v1.TableSelection;
import dev.tailrace.v1.TailraceServiceGrpc;
import io.grpc.CallOptions;
import io.grpc.MethodDescriptor;
import io.grpc.ServiceDescriptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ClientCalls;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Every RPC in the contract's files, against every caller that lacks its grant. */
@ExtendWith(Guarded.Shared.class)
class DenialTest {
    private static final Set<String> READ_ROWS = Set.of("Subscribe", "GetHistory", "GetRowAsOf", "CreateSubscription");

    static Stream<Named<MethodDescriptor<?, ?>>> methods() throws IOException, ReflectiveOperationException {
        List<MethodDescriptor<?, ?>> methods = new ArrayList<>();
        try (Stream<Path> files = Files.list(Path.of("../../proto/src/main/proto/tailrace/v1"))) {
            for (Path file : files.toList()) {
                for (MatchResult service : Pattern.compile("(?m)^service (\\w+)")
                        .matcher(Files.readString(file))
                        .results()
                        .toList()) {
                    Class<?> stubs = Class.forName("dev.tailrace.v1." + service.group(1) + "Grpc");
                    methods.addAll(((ServiceDescriptor)
                                    stubs.getMethod("getServiceDescriptor").invoke(null))
                            .getMethods());
                }
            }
        }
        return methods.stream().map(method -> Named.of(method.getFullMethodName(), method));
    }

    @ParameterizedTest
    @MethodSource("methods")
    void aCallerWithoutTheGrantIsRefused(MethodDescriptor<?, ?> method, Guarded guarded) {
        assertThat(call(guarded, method, "")).isEqualTo(Status.Code.UNAUTHENTICATED);
        assertThat(call(guarded, method, key("unknown"))).isEqualTo(Status.Code.UNAUTHENTICATED);

        List<String> lacking = new ArrayList<>(List.of("nobody", "monitor"));
        if (prototype(method).getDescriptorForType().findFieldByName("source") != null) {
            lacking.add("stranger");
        }
        if (READ_ROWS.contains(method.getBareMethodName())) {
            lacking.add("operator");
        }
        if (method.getFullMethodName().matches(".*(Admin|Erase).*")) {
            lacking.addAll(List.of("reader", "clerk"));
        }
        for (String caller : lacking) {
            assertThat(call(guarded, method, key(caller))).as(caller).isEqualTo(Status.Code.PERMISSION_DENIED);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "/q/metrics, , 401",
        "/q/metrics, unknown, 401",
        "/q/metrics, reader, 403",
        "/q/metrics, operator, 403",
        "/q/health/../metrics/, reader, 403",
        "/q/%6detrics, reader, 403",
        "/q/metrics, monitor, 200",
        "/q/health/live, , 200"
    })
    void metricsNeedTheirGrantAndHealthDoesNot(String path, String caller, int status, Guarded guarded)
            throws Exception {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://" + guarded.service.endpoint() + path));
        if (caller != null) {
            request.header("Authorization", "Bearer " + key(caller));
        }

        assertThat(HttpClient.newHttpClient()
                        .send(request.build(), HttpResponse.BodyHandlers.discarding())
                        .statusCode())
                .isEqualTo(status);
    }

    @Test
    void callsAndDenialsAreLoggedAndSecretsAreNot(Guarded guarded) {
        MethodDescriptor<?, ?> listTables = TailraceServiceGrpc.getListTablesMethod();

        assertThat(call(guarded, listTables, key("reader"))).isEqualTo(Status.Code.OK);
        call(guarded, listTables, key("stranger"));
        call(guarded, listTables, key("unknown"));

        guarded.service
                .process()
                .awaitOutput("\"called\",\"caller\":\"reader\".*\"ListTables\",\"detail\":\"source=main\"");
        guarded.service.process().awaitOutput("\"denied\",\"caller\":\"stranger\".*\"ListTables\"");
        guarded.service.process().awaitOutput("\"denied\",\"caller\":\"\".*\"ListTables\".*key is not known");
        assertThat(guarded.service.process().log()).doesNotContain("secret-", SqlServer.READER_PASSWORD);
    }

    @ParameterizedTest
    @CsvSource({"vault, '', TABLE_NOT_FOUND", "person, salary = 424242, INVALID_FILTER"})
    void askingForWhatIsHiddenIsLoggedByItsReasonAlone(String table, String predicate, String reason, Guarded guarded) {
        SubscribeRequest request = SubscribeRequest.newBuilder()
                .setSource("main")
                .setStart(Start.newBuilder().setEarliest(Empty.getDefaultInstance()))
                .addTables(TableSelection.newBuilder().setTable(table).setPredicate(predicate))
                .build();

        assertThatThrownBy(() -> TailraceServiceGrpc.newBlockingStub(guarded.channel(key("clerk")))
                        .subscribe(request)
                        .next())
                .isInstanceOf(StatusRuntimeException.class);

        guarded.service
                .process()
                .awaitOutput("\"refused\",\"caller\":\"clerk\".*" + table + ".*\"why\":\"" + reason + "\"");
        assertThat(guarded.service.process().log()).doesNotContain("= 424242");
    }

    private static Message prototype(MethodDescriptor<?, ?> method) {
        return (Message)
                ((MethodDescriptor.PrototypeMarshaller<?>) method.getRequestMarshaller()).getMessagePrototype();
    }

    private static <Q, R> Status.Code call(Guarded guarded, MethodDescriptor<Q, R> method, String token) {
        Message.Builder request = prototype(method).toBuilder();
        FieldDescriptor source = request.getDescriptorForType().findFieldByName("source");
        if (source != null) {
            request.setField(source, "main");
        }
        try {
            ClientCalls.blockingServerStreamingCall(
                            guarded.channel(token),
                            method,
                            CallOptions.DEFAULT,
                            method.parseRequest(request.build().toByteString().newInput()))
                    .forEachRemaining(response -> {});
            return Status.Code.OK;
        } catch (StatusRuntimeException refused) {
            return refused.getStatus().getCode();
        }
    }
}
