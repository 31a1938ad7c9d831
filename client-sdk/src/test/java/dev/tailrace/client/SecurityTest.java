package dev.tailrace.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.client.script.ScriptedServer;
import io.grpc.Status;
import io.grpc.TlsServerCredentials;
import io.smallrye.certs.CertificateGenerator;
import io.smallrye.certs.CertificateRequest;
import io.smallrye.certs.Format;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecurityTest extends ScriptedTest {
    @TempDir
    static Path files;

    @BeforeAll
    static void makeCertificates() throws Exception {
        for (String name : List.of("localhost", "elsewhere")) {
            new CertificateGenerator(files, true)
                    .generate(new CertificateRequest()
                            .withName(name)
                            .withCN(name)
                            .withSubjectAlternativeName("DNS:" + name)
                            .withFormat(Format.PEM));
        }
    }

    private static Path certificate(String name) {
        return files.resolve(name + ".crt");
    }

    private static Path key(String name) {
        return files.resolve(name + ".key");
    }

    private static TlsServerCredentials.Builder serving(String name) throws IOException {
        return TlsServerCredentials.newBuilder()
                .keyManager(certificate(name).toFile(), key(name).toFile());
    }

    private static List<SourceInfo> sources(ClientBuilder builder) {
        try (TailraceClient secure = builder.build()) {
            return secure.listSources();
        }
    }

    @Test
    void tlsChecksTheChainAndTheName() throws IOException {
        try (ScriptedServer right = new ScriptedServer(serving("localhost").build());
                ScriptedServer misnamed =
                        new ScriptedServer(serving("elsewhere").build())) {
            assertThat(sources(builder(right.address()).trust(certificate("localhost"))))
                    .hasSize(1);
            assertThatThrownBy(() -> sources(builder("https://" + right.address())))
                    .hasMessageContaining("certification path");
            assertThatThrownBy(() -> sources(builder(misnamed.address()).trust(certificate("elsewhere"))))
                    .hasMessageContaining("matching localhost");
        }
    }

    @Test
    void mutualTlsPresentsTheIdentity() throws IOException {
        var credentials = serving("localhost")
                .trustManager(certificate("elsewhere").toFile())
                .clientAuth(TlsServerCredentials.ClientAuth.REQUIRE)
                .build();
        try (ScriptedServer strict = new ScriptedServer(credentials)) {
            ClientBuilder trusting = builder(strict.address()).trust(certificate("localhost"));

            assertThatThrownBy(() -> sources(trusting)).isInstanceOf(UnavailableException.class);
            assertThat(sources(trusting.identity(certificate("elsewhere"), key("elsewhere"))))
                    .hasSize(1);
        }
    }

    @Test
    void anUnusableTlsFileIsFinal() throws IOException {
        Path notPem = Files.writeString(files.resolve("notes"), "notes");

        for (Path file : List.of(files.resolve("missing"), notPem)) {
            assertThatThrownBy(() -> sources(builder(server.address()).trust(file)))
                    .isInstanceOf(AccessException.class)
                    .hasMessageContaining("TLS files");
        }
    }

    @Test
    void everyCallHasAFreshTokenAndARefusedOneIsFinal() {
        server.then(call -> call.begin().fail(Status.UNAUTHENTICATED)).then(call -> call.fail(Status.UNAUTHENTICATED));
        AtomicInteger asked = new AtomicInteger();
        Callable<String> tokens = () -> {
            if (asked.incrementAndGet() == 2) {
                throw new IOException("The issuer is down.");
            }
            return "token" + asked.get() + "\n";
        };

        try (TailraceClient secure =
                builder(server.address()).bearerToken(tokens).build()) {
            assertThatThrownBy(secure.subscriber(RANGE).listener(QUIET).onChange(this::note)::await)
                    .isInstanceOf(AccessException.class);
        }
        assertThat(server.authorizations).containsExactly("Bearer token1", "Bearer token3");
    }

    @Test
    void aTokenIsNotSentOverTheNetworkInClearText() {
        // Building a client opens no connection.
        assertThatIllegalArgumentException()
                .isThrownBy(builder("tailrace.invalid:9000").bearerToken(() -> "secret")::build)
                .withMessageContaining("clear text");
    }
}
