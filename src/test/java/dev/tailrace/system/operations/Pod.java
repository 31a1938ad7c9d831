package dev.tailrace.system.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.system.harness.Program;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Probe;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** The service, started with the variables and files that a Deployment gives it. Only paths and addresses are moved. */
final class Pod implements AutoCloseable {
    final Container container;
    final Program process;
    final String endpoint;
    final Http http;
    private final Path root;
    private final int databasePort;

    /** Each secret is a folder of files. Every source's address becomes the given port on loopback. */
    Pod(Manifests manifests, Path secrets, Path root, int databasePort) throws IOException, GeneralSecurityException {
        this.root = root;
        this.databasePort = databasePort;
        PodSpec pod = manifests
                .get(Deployment.class, "tailrace")
                .getSpec()
                .getTemplate()
                .getSpec();
        container = pod.getContainers().get(0);
        for (VolumeMount mount : container.getVolumeMounts()) {
            Volume volume = pod.getVolumes().stream()
                    .filter(each -> each.getName().equals(mount.getName()))
                    .findFirst()
                    .orElseThrow();
            mount(manifests, volume, secrets, Path.of(root + mount.getMountPath()));
        }
        Map<String, String> environment = new HashMap<>();
        container.getEnv().forEach(each -> environment.put(each.getName(), moved(each.getValue())));
        process = Program.jar(
                "pod",
                "service/target/quarkus-app/quarkus-run.jar",
                List.of("-Djava.io.tmpdir=" + root.resolve("tmp")),
                List.of(),
                environment);
        endpoint =
                process.awaitOutput("Listening on: https://(127.0.0.1:\\d+)\"").group(1);
        http = new Http(trusting(secrets.resolve("tailrace-tls/ca.crt")), "https://" + endpoint);
    }

    private void mount(Manifests manifests, Volume volume, Path secrets, Path folder) throws IOException {
        if (volume.getSecret() != null) {
            Files.createDirectories(folder.getParent());
            Files.createSymbolicLink(folder, secrets.resolve(volume.getSecret().getSecretName()));
            return;
        }
        Files.createDirectories(folder);
        if (volume.getConfigMap() != null) {
            ConfigMap files =
                    manifests.get(ConfigMap.class, volume.getConfigMap().getName());
            for (Map.Entry<String, String> file : files.getData().entrySet()) {
                Files.writeString(folder.resolve(file.getKey()), moved(file.getValue()));
            }
        }
    }

    private String moved(String settings) {
        return settings.replace("/etc/tailrace/", root + "/etc/tailrace/")
                .replace("=0.0.0.0", "=127.0.0.1")
                .replace("port=" + container.getPorts().get(0).getContainerPort(), "port=0")
                .replaceAll("sqlserver://[^/;]*", "sqlserver://localhost:" + databasePort);
    }

    /** The status that the kubelet would get. */
    int probe(Probe probe) {
        assertThat(probe.getHttpGet().getScheme()).isEqualTo("HTTPS");
        assertThat(probe.getHttpGet().getPort().getStrVal())
                .isEqualTo(container.getPorts().get(0).getName());
        return http.get(probe.getHttpGet().getPath()).statusCode();
    }

    private static HttpClient trusting(Path certificate) throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        try (InputStream in = Files.newInputStream(certificate)) {
            store.setCertificateEntry(
                    "ca", CertificateFactory.getInstance("X.509").generateCertificate(in));
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(store);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, trust.getTrustManagers(), null);
        return HttpClient.newBuilder().sslContext(tls).build();
    }

    @Override
    public void close() {
        process.kill();
    }
}
