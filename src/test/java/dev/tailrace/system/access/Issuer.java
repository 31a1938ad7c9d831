package dev.tailrace.system.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.interfaces.RSAPublicKey;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.concurrent.atomic.AtomicInteger;

/** An OpenID provider on loopback, as far as a service that verifies its tokens can tell. */
final class Issuer implements AutoCloseable {
    static final String AUDIENCE = "tailrace";

    /** The life of a token that is to expire in a test. A loaded machine must still get it to the service in time. */
    static final Duration BRIEF = Duration.ofSeconds(8);

    private final HttpServer server;
    private volatile KeyPair keys;
    private final AtomicInteger keyId = new AtomicInteger();

    Issuer() throws IOException, GeneralSecurityException {
        keys = newKeys();
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext(
                "/.well-known/openid-configuration", call -> answer(call, "{'jwks_uri':'" + url() + "/keys'}"));
        server.createContext("/keys", call -> {
            byte[] modulus = ((RSAPublicKey) keys.getPublic()).getModulus().toByteArray();
            answer(
                    call,
                    "{'keys':[{'kty':'RSA','kid':'k%d','e':'AQAB','n':'%s'}]}"
                            .formatted(keyId.get(), base64(Arrays.copyOfRange(modulus, 1, modulus.length))));
        });
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    void rotate() throws GeneralSecurityException {
        keys = newKeys();
        keyId.incrementAndGet();
    }

    String claims(String subject, Instant expires) {
        return "{'iss':'%s','aud':'%s','sub':'%s','roles':['%3$s-role'],'exp':%d}"
                .formatted(url(), AUDIENCE, subject, expires.getEpochSecond());
    }

    String sign(String claims) throws GeneralSecurityException {
        String signed = encode("{'alg':'RS256','kid':'k" + keyId + "'}") + "." + encode(claims);
        Signature signature = Signature.getInstance("SHA256withRSA");
        signature.initSign(keys.getPrivate());
        signature.update(signed.getBytes(UTF_8));
        return signed + "." + base64(signature.sign());
    }

    /** Takes JSON with single quotes. */
    static String encode(String json) {
        return base64(json.replace('\'', '"').getBytes(UTF_8));
    }

    private static String base64(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }

    private static KeyPair newKeys() throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(2048);
        return generator.generateKeyPair();
    }

    private static void answer(HttpExchange call, String json) throws IOException {
        byte[] body = json.replace('\'', '"').getBytes(UTF_8);
        call.sendResponseHeaders(200, body.length);
        call.getResponseBody().write(body);
        call.close();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
