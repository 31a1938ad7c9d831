package dev.tailrace.system.access;

import dev.tailrace.system.harness.Database;
import dev.tailrace.system.harness.Service;
import dev.tailrace.system.harness.Source;
import dev.tailrace.system.harness.SqlServer;
import io.grpc.Channel;
import io.grpc.ClientInterceptors;
import io.grpc.Metadata;
import io.grpc.stub.MetadataUtils;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * One service with callers, for all tests of access control. Each caller's API key is {@link #key}. {@code clerk} has
 * two columns of {@code person} and one of {@code badge}, whose key is hidden.
 */
final class Guarded implements AutoCloseable {
    final Database db = SqlServer.shared().newDatabase();
    final Issuer issuer = new Issuer();
    final Path rotatingKeys = Files.createTempFile("keys", ".txt");
    final Service service;

    /** Gives a test method the shared instance. */
    static final class Shared implements ParameterResolver {
        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
            return parameter.getParameter().getType() == Guarded.class;
        }

        @Override
        public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
            return context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL).computeIfAbsent(Guarded.class);
        }
    }

    Guarded() throws IOException, GeneralSecurityException {
        db.track("person", "id int PRIMARY KEY, country char(2), salary int");
        db.track("badge", "serial int PRIMARY KEY, colour varchar(10)");
        db.track("vault");
        db.capture(
                "INSERT INTO person VALUES (1, 'NL', 777001)",
                "UPDATE person SET salary = 777002",
                "ALTER TABLE person ADD bonus int",
                "UPDATE person SET country = 'BE', salary = 777003",
                "INSERT INTO badge VALUES (777004, 'red')",
                "INSERT INTO vault VALUES (777005, 777006)");
        Files.writeString(rotatingKeys, key("rotating") + "\r\n");

        Service.Builder settings = Service.of(new Source("main", db), new Source("other", db))
                .set("tailrace.max-subscribers", "4")
                .set("tailrace.access.jwt.issuer", issuer.url())
                .set("tailrace.access.jwt.audience", Issuer.AUDIENCE);
        String[] callers = {
            "nobody.api-key=" + key("nobody"),
            "stranger.api-key=" + key("stranger"),
            "stranger.grants.all.source=other",
            "stranger.grants.all.tables=*",
            "stranger.admin=other",
            "operator.api-key=" + key("operator"),
            "operator.admin=main",
            "monitor.api-key=" + key("monitor"),
            "monitor.metrics=true",
            "reader.api-key=" + key("reader"),
            "reader.jwt-subjects=app",
            "reader.grants.all.source=MAIN",
            "reader.grants.all.tables=*",
            "rotating.api-key-file=" + rotatingKeys,
            "rotating.admin=main",
            "clerk.api-key=" + key("clerk"),
            "clerk.jwt-roles=desk-role",
            "clerk.grants.people.source=main",
            "clerk.grants.people.tables=Person",
            "clerk.grants.people.columns=ID,[country]",
            "clerk.grants.badges.source=main",
            "clerk.grants.badges.tables=badge",
            "clerk.grants.badges.columns=colour"
        };
        for (String setting : callers) {
            String[] parts = setting.split("=", 2);
            settings.set("tailrace.access.callers." + parts[0], parts[1]);
        }
        service = settings.start();
    }

    static String key(String caller) {
        return "$$secret-${key}-of-" + caller;
    }

    /** An empty token sends no header. */
    Channel channel(String token) {
        Metadata headers = new Metadata();
        if (!token.isEmpty()) {
            headers.put(Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER), "Bearer " + token);
        }
        return ClientInterceptors.intercept(
                service.stub().getChannel(), MetadataUtils.newAttachHeadersInterceptor(headers));
    }

    @Override
    public void close() throws IOException {
        service.close();
        issuer.close();
        db.close();
        Files.delete(rotatingKeys);
    }
}
