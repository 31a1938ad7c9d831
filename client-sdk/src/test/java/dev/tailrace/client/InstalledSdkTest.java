package dev.tailrace.client;

import static dev.tailrace.client.script.Script.batch;
import static dev.tailrace.client.script.Script.boats;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.v1.ErrorReason;
import io.grpc.Status;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Installs a copy of the SDK into a repository of its own, and builds an application on it. Maven may download. */
@Tag("external")
@Timeout(600)
class InstalledSdkTest extends ScriptedTest {
    private static final Path CHECKOUT = Path.of("..").toAbsolutePath().normalize();
    private static final String VERSION = System.getProperty("tailrace.version");

    @TempDir
    Path work;

    @Test
    void theShadedJarRunsBesideAnOlderProtobufAndGrpc() throws Exception {
        for (String part : List.of(
                "pom.xml",
                ".mvn",
                "proto/pom.xml",
                "proto/src/main",
                "client-sdk/pom.xml",
                "client-sdk/src/main",
                "client-sdk/src/it")) {
            copy(part);
        }
        maven("pom.xml", "--non-recursive", "install");
        maven("proto/pom.xml", "install");
        maven("client-sdk/pom.xml", "install");
        Path installed = work.resolve("repository/dev/tailrace/tailrace-client-sdk/" + VERSION);
        assertThat(installed).isDirectoryContaining("glob:**-sources.jar").isDirectoryContaining("glob:**-javadoc.jar");
        try (var jar = new java.util.zip.ZipFile(
                installed.resolve("tailrace-client-sdk-" + VERSION + ".jar").toFile())) {
            assertThat(jar.stream().map(Object::toString).filter(name -> name.endsWith(".class")))
                    .isNotEmpty()
                    .allMatch(name -> name.startsWith("dev/tailrace/client/"));
        }

        maven("client-sdk/src/it/application/pom.xml", "-Dtailrace.version=" + VERSION, "compile");
        server.then(call -> call.begin().send(batch(boats(1, 1))).fail(Status.UNAVAILABLE))
                .then(call ->
                        call.begin().send(batch(boats(2, 2))).fail(ErrorReason.ERROR_REASON_POSITION_EXPIRED, "Gone."));
        Path target = work.resolve("client-sdk/src/it/application/target");
        String printed = run(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                target.resolve("classes") + File.pathSeparator + target.resolve("dependency") + File.separator + "*",
                "example.Application",
                server.address()));

        assertThat(target.resolve("dependency"))
                .isDirectoryContaining("glob:**/protobuf-java-3.25.*")
                .isDirectoryNotContaining("glob:**/{tailrace-proto,mutiny}*");
        assertThat(printed)
                .containsSubsequence(
                        "own call: shop",
                        "Boat[id=1, name=boat 1]",
                        "Boat[id=2, name=boat 2]",
                        "stopped: POSITION_EXPIRED",
                        "fake: Boat[id=3, name=Tern]");
    }

    private void copy(String part) throws IOException {
        try (Stream<Path> files = Files.walk(CHECKOUT.resolve(part))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Path copy = work.resolve(CHECKOUT.relativize(file));
                Files.createDirectories(copy.getParent());
                Files.copy(file, copy);
            }
        }
    }

    private void maven(String pom, String... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                CHECKOUT.resolve("mvnw").toString(),
                "-B",
                "-q",
                "-f",
                pom,
                "-Dfast",
                "-Dmaven.test.skip",
                "-Dmaven.repo.local=" + work.resolve("repository"),
                "-Dmaven.repo.local.tail=" + System.getProperty("localRepository")));
        command.addAll(List.of(arguments));
        run(command);
    }

    private String run(List<String> command) throws Exception {
        Process process = new ProcessBuilder(command)
                .directory(work.toFile())
                .redirectErrorStream(true)
                .start();
        String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as("%s%n%s", command, printed).isZero();
        return printed;
    }
}
