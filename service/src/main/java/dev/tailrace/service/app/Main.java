package dev.tailrace.service.app;

import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.annotations.QuarkusMain;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import org.jboss.logging.Logger;

/** Starts the service. */
@QuarkusMain
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        Thread loader = new Thread(Main::loadTls, "load-tls");
        loader.setDaemon(true);
        loader.start();
        Quarkus.run(arguments);
    }

    /** Every login begins with a handshake. Loading its code beside Quarkus keeps that off a source's event loop. */
    private static void loadTls() {
        try {
            SSLEngine engine = SSLContext.getDefault().createSSLEngine();
            engine.setUseClientMode(true);
            engine.wrap(
                    ByteBuffer.allocate(0),
                    ByteBuffer.allocate(engine.getSession().getPacketBufferSize()));
        } catch (GeneralSecurityException | SSLException failure) {
            Logger.getLogger(Main.class).debug("The first login will meet this again", failure);
        }
    }
}
