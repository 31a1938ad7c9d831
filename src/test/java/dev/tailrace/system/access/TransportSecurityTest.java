package dev.tailrace.system.access;

import static dev.tailrace.system.harness.Wait.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.client.ClientBuilder;
import dev.tailrace.client.SourceInfo;
import dev.tailrace.client.TailraceClient;
import dev.tailrace.client.TailraceException;
import dev.tailrace.system.harness.Database;
import dev.tailrace.system.harness.Program;
import dev.tailrace.system.harness.Service;
import dev.tailrace.system.harness.Source;
import dev.tailrace.system.harness.SqlServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TransportSecurityTest {
    private static final String STORE_PASSWORD = "for-this-test";

    @TempDir
    Path folder;

    @Test
    void aClientCertificateNamesTheCallerAndAPasswordFileRotates() throws Exception {
        for (String name : List.of("server", "billing", "forged")) {
            makeIdentity(name, name.equals("server") ? "CN=localhost" : "CN=billing,O=Example");
        }
        Path password = Files.writeString(folder.resolve("password"), "not-yet-the-password\n");
        try (Database db = SqlServer.shared().newDatabase();
                Service service = Service.of(
                                new Source("main", db).without("password").set("password-file", password.toString()))
                        .set("quarkus.http.ssl-port", "0")
                        .set("quarkus.http.insecure-requests", "disabled")
                        .set(
                                "quarkus.tls.key-store.pem.0.cert",
                                file("server.crt").toString())
                        .set(
                                "quarkus.tls.key-store.pem.0.key",
                                file("server.key").toString())
                        .set(
                                "quarkus.tls.trust-store.pem.certs",
                                file("billing.crt").toString())
                        .set("tailrace.access.callers.billing.certificate-subject", "cn=Billing, o=Example")
                        .set("tailrace.access.callers.billing.admin", "main")
                        .start()) {
            assertThatThrownBy(() -> source(trusting(service))).hasMessageContaining("needs credentials");
            assertThatThrownBy(() -> source(as(service, "forged"))).isInstanceOf(TailraceException.class);
            assertThatThrownBy(() -> source(TailraceClient.builder(service.endpoint())))
                    .isInstanceOf(TailraceException.class);
            await("the refused login")
                    .until(() ->
                            source(as(service, "billing")).status().toString().contains("Login failed"));

            Files.writeString(password, SqlServer.READER_PASSWORD + "\r\n");

            service.process().awaitOutput("Source 'main' can be read again");
            assertThat(service.process().log()).doesNotContain("not-yet-the-password", SqlServer.READER_PASSWORD);
        }
    }

    @Test
    void credentialsDoNotGoOntoTheNetworkUnencrypted() {
        try (Database db = SqlServer.shared().newDatabase();
                Program service = Service.of(new Source("main", db))
                        .set("quarkus.http.host", "0.0.0.0")
                        .set("tailrace.access.callers.billing.api-key", Guarded.key("billing"))
                        .launch()) {
            assertThat(service.awaitExit()).isNotZero();
            assertThat(service.log())
                    .contains("unencrypted", "tailrace.allow-plaintext")
                    .doesNotContain("Listening on");
        }
    }

    private ClientBuilder trusting(Service service) {
        return TailraceClient.builder("localhost:" + service.port()).trust(file("server.crt"));
    }

    private ClientBuilder as(Service service, String name) {
        return trusting(service).identity(file(name + ".crt"), file(name + ".key"));
    }

    private static SourceInfo source(ClientBuilder builder) {
        try (TailraceClient client = builder.build()) {
            return client.listSources().get(0);
        }
    }

    private Path file(String name) {
        return folder.resolve(name);
    }

    private void makeIdentity(String name, String subject) throws Exception {
        Path store = file(name + ".p12");
        new Program(
                        "keytool",
                        List.of(
                                Program.jdkTool("keytool"),
                                "-genkeypair",
                                "-alias",
                                name,
                                "-dname",
                                subject,
                                "-keyalg",
                                "EC",
                                "-ext",
                                "san=dns:localhost",
                                "-keystore",
                                store.toString(),
                                "-storepass",
                                STORE_PASSWORD),
                        Map.of())
                .result();
        KeyStore keys = KeyStore.getInstance(store.toFile(), STORE_PASSWORD.toCharArray());
        writePem(name + ".crt", "CERTIFICATE", keys.getCertificate(name).getEncoded());
        writePem(
                name + ".key",
                "PRIVATE KEY",
                keys.getKey(name, STORE_PASSWORD.toCharArray()).getEncoded());
    }

    private void writePem(String name, String kind, byte[] der) throws Exception {
        Files.writeString(
                file(name),
                "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
                        .formatted(kind, Base64.getMimeEncoder().encodeToString(der)));
    }
}
