package dev.tailrace.system.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.system.harness.Program;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;

/**
 * Installs a copy of the SDK into a repository of its own, and builds the README's first Java block on it, outside the
 * checkout. The block runs on this JDK, and on the one at TAILRACE_TEST_SECOND_JDK if that is set.
 */
class InstalledSdkTest extends ExampleTest {
    private static final String VERSION = System.getProperty("tailrace.version");
    private static final String APPLICATION = "src/test/application/";

    private int price;

    @Test
    void theReadmesSnippetRunsOnTheSdkAloneAndBesideAnOlderProtobuf() throws Exception {
        install();
        Matcher block =
                Pattern.compile("(?s)```java\\R(.*?)```").matcher(Files.readString(Program.ROOT.resolve("README.md")));
        assertThat(block.find()).isTrue();
        Files.writeString(
                Files.createDirectories(work.resolve(APPLICATION + "src/main/java"))
                        .resolve("Boats.java"),
                block.group(1));
        Path libraries = work.resolve(APPLICATION + "target/dependency");

        copy(APPLICATION + "pom.xml");
        maven(APPLICATION, "compile");
        assertThat(libraries).isDirectoryNotContaining("glob:**/{tailrace-proto,mutiny,protobuf,grpc}*");
        runSnippet();

        copy(APPLICATION + "src");
        maven(APPLICATION, "-Polder-protobuf", "compile");
        assertThat(libraries).isDirectoryContaining("glob:**/protobuf-java-3.25.*");
        runSnippet();
        assertThat(run(System.getProperty("java.home"), "example.Application").result())
                .containsSubsequence(
                        "own call: shop",
                        "Boat[id=1, name=Tern]",
                        "stopped: TABLE_NOT_FOUND",
                        "fake: Boat[id=3, name=Tern]");
    }

    private void install() throws Exception {
        for (String part : List.of(
                "pom.xml", ".mvn", "proto/pom.xml", "proto/src/main", "client-sdk/pom.xml", "client-sdk/src/main")) {
            copy(part);
        }
        maven("", "--non-recursive", "install");
        maven("proto/", "install");
        maven("client-sdk/", "install");
        Path installed = work.resolve("repository/dev/tailrace/tailrace-client-sdk/" + VERSION);
        assertThat(installed).isDirectoryContaining("glob:**-sources.jar").isDirectoryContaining("glob:**-javadoc.jar");
        try (var jar = new ZipFile(
                installed.resolve("tailrace-client-sdk-" + VERSION + ".jar").toFile())) {
            assertThat(jar.stream().map(Object::toString).filter(name -> name.endsWith(".class")))
                    .isNotEmpty()
                    .allMatch(name -> name.startsWith("dev/tailrace/client/"));
        }
    }

    /** Each JDK takes a snapshot, is killed, and then finds what it missed. */
    private void runSnippet() throws IOException {
        for (String jdk : List.of(
                System.getProperty("java.home"), System.getenv().getOrDefault("TAILRACE_TEST_SECOND_JDK", ""))) {
            if (!jdk.isBlank()) {
                Files.deleteIfExists(Program.file("", "boats.checkpoint"));
                Program first = run(jdk, "Boats");
                first.awaitOutput("READ Boat\\[id=1, name=Tern, price=\\d+\\.\\d{4}]");
                // The checkpoint that follows one batch is saved before the next is handled.
                first.awaitOutput(reprice());
                first.kill();

                String missed = reprice();
                Program second = run(jdk, "Boats");
                second.awaitOutput(missed);
                second.kill();
                assertThat(second.out()).doesNotContain("READ");
                System.out.println("The snippet ran on " + jdk);
            }
        }
    }

    /** Returns a pattern for the line that the change prints. */
    private String reprice() {
        db.run("UPDATE Boat SET Price = " + ++price);
        return Pattern.quote("UPDATE Boat[id=1, name=Tern, price=" + price + ".0000]");
    }

    private Program run(String jdk, String main) {
        Path target = work.resolve(APPLICATION + "target");
        String path =
                target.resolve("classes") + File.pathSeparator + target.resolve("dependency") + File.separator + "*";
        return closeLater(new Program(
                "application",
                List.of(Path.of(jdk, "bin", "java").toString(), "-cp", path, main, service.endpoint()),
                Map.of()));
    }

    private void maven(String folder, String... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                Program.ROOT.resolve("mvnw").toString(),
                "-B",
                "-q",
                "-f",
                folder + "pom.xml",
                "-Dfast",
                "-Dmaven.test.skip",
                "-Dtailrace.version=" + VERSION,
                "-Dmaven.repo.local=" + work.resolve("repository"),
                "-Dmaven.repo.local.tail=" + System.getProperty("localRepository")));
        command.addAll(List.of(arguments));
        build(command);
    }
}
