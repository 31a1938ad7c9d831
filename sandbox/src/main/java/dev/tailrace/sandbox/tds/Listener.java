package dev.tailrace.sandbox.tds;

import dev.tailrace.sandbox.api.Server;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLContext;

/** Accepts clients on the loopback address and gives each a thread. */
public final class Listener implements AutoCloseable {
    public static final String HOST = "127.0.0.1";

    private static final System.Logger LOG = System.getLogger(Listener.class.getName());
    private static final int BACKLOG = 512;
    /** The SQL parser recurses once for each branch of a UNION. */
    private static final long STACK_BYTES = 64 << 20;

    /** The major version is 15 for SQL Server 2019 and 16 for 2022. */
    public record Settings(Server server, SSLContext tls, int majorVersion) {}

    private final ServerSocket listening;
    private final Settings settings;
    private final OptionalInt redirectPort;
    private final Set<Socket> clients = ConcurrentHashMap.newKeySet();

    private Listener(int port, Settings settings, OptionalInt redirectPort) throws IOException {
        this.settings = settings;
        this.redirectPort = redirectPort;
        try {
            listening = new ServerSocket(port, BACKLOG, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
        } catch (BindException e) {
            throw new IOException("Cannot listen on " + HOST + ":" + port + ": " + e.getMessage(), e);
        }
        start("sandbox-listener", this::accept);
    }

    /** Port 0 picks a free one. */
    public static Listener open(int port, Settings settings) throws IOException {
        return new Listener(port, settings, OptionalInt.empty());
    }

    /** Opens a second listener that answers each valid login by sending the client to this one. */
    public Listener openGateway(int port) throws IOException {
        return new Listener(port, settings, OptionalInt.of(port()));
    }

    public int port() {
        return listening.getLocalPort();
    }

    private void accept() {
        try {
            while (true) {
                Socket client = listening.accept();
                clients.add(client);
                start("sandbox-client-" + client.getPort(), () -> serve(client));
            }
        } catch (IOException e) {
            LOG.log(listening.isClosed() ? Level.DEBUG : Level.ERROR, "No longer accepting connections", e);
        } finally {
            clients.forEach(Listener::close);
        }
    }

    private void serve(Socket client) {
        try (client) {
            new Connection(client, settings).serve(redirectPort);
        } catch (IOException | UncheckedIOException e) {
            LOG.log(Level.DEBUG, "A connection ended", e);
        } catch (RuntimeException e) {
            LOG.log(Level.WARNING, "Dropped a connection whose request could not be handled", e);
        } finally {
            clients.remove(client);
        }
    }

    private static void start(String name, Runnable work) {
        var thread = new Thread(null, work, name, STACK_BYTES);
        thread.setDaemon(true);
        thread.start();
    }

    static void close(Closeable socket) {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Stops listening and drops every client. */
    @Override
    public void close() {
        close(listening);
        clients.forEach(Listener::close);
    }
}
