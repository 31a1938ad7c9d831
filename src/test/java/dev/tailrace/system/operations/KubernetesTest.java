package dev.tailrace.system.operations;

import static dev.tailrace.system.harness.Wait.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.tailrace.system.harness.Cli;
import dev.tailrace.system.harness.Program;
import dev.tailrace.system.harness.SandboxOnly;
import dev.tailrace.system.harness.Session;
import dev.tailrace.system.harness.ShowLogs;
import dev.tailrace.system.harness.SqlServer;
import io.fabric8.kubernetes.api.model.SecretKeySelector;
import io.fabric8.openshift.api.model.monitoring.v1.Endpoint;
import io.fabric8.openshift.api.model.monitoring.v1.ServiceMonitor;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Needs kustomize, npm and openssl. */
@Tag("external")
@SandboxOnly
@ExtendWith(ShowLogs.class)
class KubernetesTest {
    private static final Path TRIAL = Program.ROOT.resolve("k8s/overlays/trial");
    private static Path secrets;
    private static SqlServer server;

    @TempDir
    Path root;

    @BeforeAll
    static void prepareAsTheTrialDoes(@TempDir Path folder) throws IOException {
        secrets = folder.resolve("secrets");
        new Program("secrets", List.of(TRIAL.resolve("make-secrets").toString(), secrets.toString()), Map.of())
                .result();
        server = SqlServer.sandbox();
        Files.copy(server.certificate(), secrets.resolve("tailrace-secrets/database-ca.pem"));
        String[] batches = Files.readString(TRIAL.resolve("shop.sql"))
                .replace("$(READER_PASSWORD)", Files.readString(secrets.resolve("tailrace-secrets/database-password")))
                .split("(?m)^GO\\R");
        for (int run = 0; run < 2; run++) {
            try (Session sa = server.connect("master")) {
                sa.run(batches);
            }
        }
        try (Session shop = server.connect("shop")) {
            await("capture")
                    .until(() -> shop.column("SELECT Id FROM cdc.dbo_Boat_CT").size() == 2);
        }
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @ParameterizedTest
    @CsvSource({
        "readOnlyRootFilesystem:, readOnlyRootFileSystem:, readOnlyRootFileSystem",
        "containerPort: 9000, containerPort: '9000', containerPort",
        "value: /etc/tailrace/config/.*, value: true, value",
        "policy/v1, policy/v1beta1, policy/v1beta1",
        "serverName:, servername:, servername",
        "containerPort: 9000, hostPort: 9000, required property containerPort",
        "type: RuntimeDefault, type: runtimeDefault, seccompProfile/type must be equal to one of the allowed values",
        "pathType: Prefix, pathType: prefix, pathType must be equal to one of the allowed values",
        "scheme: https, scheme: tls, scheme must be equal to one of the allowed values"
    })
    void validationRefusesAMistake(String right, String wrong, String named) {
        String mistaken = Manifests.render("production").replaceFirst(right, wrong);

        assertThatIOException().isThrownBy(() -> Manifests.parse(mistaken)).withMessageContaining(named);
    }

    @ParameterizedTest
    @ValueSource(strings = {"production", "trial"})
    void theRenderedSettingsServeOnlyCallersWithAKey(String overlay) throws Exception {
        try (Pod pod = new Pod(Manifests.parse(Manifests.render(overlay)), secrets, root, server.port())) {
            assertThat(pod.probe(pod.container.getStartupProbe())).isEqualTo(200);
            assertThat(pod.probe(pod.container.getLivenessProbe())).isEqualTo(200);
            await("readiness").until(() -> pod.probe(pod.container.getReadinessProbe()) == 200);

            String key = secrets.resolve("tailrace-secrets/app-key").toString();
            assertThat(tail(pod, "--token-file", key).result()).contains("Dinghy", "Sloop");
            String ca = secrets.resolve("tailrace-tls/ca.crt").toString();
            String operator = secrets.resolve("tailrace-secrets/operator-key").toString();
            assertThat(Cli.start(pod.endpoint, "shop", "doctor", "--grants", "--ca", ca, "--token-file", operator)
                            .awaitExit())
                    .isZero();
            Program stranger = tail(pod);
            assertThat(stranger.awaitExit()).isNotZero();
            assertThat(stranger.err()).contains("UNAUTHENTICATED");
            assertThat(pod.process.log()).doesNotContain("Unrecognized configuration");
        }
    }

    /** Its source leads to a port that never answers, so the driver never gets as far as asking for a token. */
    @Test
    void theAksSettingsStartAndPrometheusCanScrapeThem() throws Exception {
        Manifests manifests = Manifests.parse(Manifests.render("aks"));
        Endpoint scrape = manifests
                .get(ServiceMonitor.class, "tailrace")
                .getSpec()
                .getEndpoints()
                .get(0);
        SecretKeySelector key = scrape.getAuthorization().getCredentials();
        String bearer =
                "Bearer " + Files.readString(secrets.resolve(key.getName()).resolve(key.getKey()));

        try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
                Pod pod = new Pod(manifests, secrets, root, silent.getLocalPort())) {
            assertThat(pod.probe(pod.container.getLivenessProbe())).isEqualTo(200);
            assertThat(pod.probe(pod.container.getReadinessProbe())).isEqualTo(503);
            assertThat(pod.http.get(scrape.getPath()).statusCode()).isEqualTo(401);
            assertThat(pod.http.get(scrape.getPath(), "Authorization", bearer).body())
                    .contains("tailrace_source_up{source=\"shop\"");
        }
    }

    private static Program tail(Pod pod, String... credentials) {
        List<String> arguments = new ArrayList<>(List.of("--from", "earliest", "--until", "caught-up"));
        arguments.addAll(List.of("--ca", secrets.resolve("tailrace-tls/ca.crt").toString()));
        arguments.addAll(List.of(credentials));
        return Cli.start(pod.endpoint, "shop", "tail", arguments.toArray(String[]::new));
    }
}
