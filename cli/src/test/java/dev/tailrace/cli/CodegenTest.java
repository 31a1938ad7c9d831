package dev.tailrace.cli;

import static dev.tailrace.client.script.Script.column;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.client.End;
import dev.tailrace.client.Start;
import dev.tailrace.client.SubscriptionRequest;
import dev.tailrace.client.TailraceClient;
import dev.tailrace.client.script.Script;
import dev.tailrace.v1.Table;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CodegenTest extends CommandTest {
    @TempDir
    Path out;

    private Result codegen() {
        return run("codegen", "--package", "com.example", "--out", out.toString());
    }

    @Test
    void theRecordCompilesAndBindsWhateverTheNames() throws Exception {
        var schema = Script.table(
                        column("HULL_NO", "int"),
                        column("Hull No", "tinyint").setNullable(true),
                        column("class", "money").setPrecision(19).setScale(4),
                        column("2\"\n\\u0022*/", "text"),
                        column("Total", "int").setComputed(true),
                        column("hashCode", "varbinary").setNullable(true))
                .toBuilder()
                .setName("String")
                .build();
        server.tables.add(Table.newBuilder().setSchema(schema).build());
        server.then(call -> call.begin()
                .schema(schema)
                .send(Script.batch(Script.transaction(
                        1,
                        Script.insert(
                                1,
                                Script.integer(1),
                                Script.NULL,
                                Script.decimal("2.5000"),
                                Script.UNAVAILABLE,
                                Script.UNAVAILABLE,
                                Script.NULL))))
                .end());

        Result result = codegen();

        assertThat(result.err()).isEmpty();
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:none",
                                "-d",
                                out.toString(),
                                result.out().strip()))
                .isZero();
        try (URLClassLoader loader = new URLClassLoader(
                        new URL[] {out.toUri().toURL()}, getClass().getClassLoader());
                TailraceClient client = TailraceClient.create(server.address())) {
            Class<? extends Record> type =
                    loader.loadClass("com.example.String_").asSubclass(Record.class);
            List<Record> rows = new ArrayList<>();
            client.subscribe(
                            SubscriptionRequest.of("shop", Start.earliest()).until(End.caughtUp()),
                            change -> rows.add(change.row().as(type)))
                    .await();

            assertThat(rows)
                    .extracting(Object::toString)
                    .containsExactly(
                            "String_[hullNo=1, hullNo_=null, class_=2.5000, column2U0022=Field[presence=UNAVAILABLE, value=null], hashCode_=null]");
        }
    }

    @Test
    void itReplacesOnlyItsOwnFiles() throws IOException {
        server.tables.add(Table.newBuilder().setSchema(Script.BOAT).build());
        Path file = out.resolve("com/example/Boat.java");

        assertThat(List.of(codegen(), codegen())).extracting(Result::exit).containsOnly(0);
        Files.writeString(file, "mine");

        assertFails(codegen(), 1, "was not written by codegen");
        assertThat(file).hasContent("mine");
    }
}
