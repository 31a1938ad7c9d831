package dev.tailrace.system.harness;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A TCP proxy on loopback that fails as networks do. Byte counts are of answers, over all connections. */
public final class FaultyProxy implements AutoCloseable {
    public static final String HOST = "127.0.0.1";

    private final ServerSocket listener;
    private final Set<Link> links = ConcurrentHashMap.newKeySet();
    private volatile String targetHost;
    private volatile int targetPort;
    private volatile boolean refusing;
    private volatile Duration delay = Duration.ZERO;
    private long allowance = Long.MAX_VALUE;
    private boolean cutAtLimit;
    private int faults;

    public FaultyProxy(SqlServer server) {
        this(server.host(), server.port());
    }

    public FaultyProxy(Service service) {
        this(HOST, service.port());
    }

    private FaultyProxy(String host, int port) {
        targetHost = host;
        targetPort = port;
        try {
            listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        background(this::accept);
    }

    public int port() {
        return listener.getLocalPort();
    }

    public String endpoint() {
        return HOST + ":" + port();
    }

    /** Sends new connections to another service. */
    public void switchTo(Service service) {
        targetHost = HOST;
        targetPort = service.port();
    }

    /** Closes the open connections. */
    public void cut() {
        links.forEach(Link::close);
    }

    /** Closes the open connections once, when this many more bytes have passed. */
    public synchronized void cutAfter(long bytes) {
        allowance = bytes;
        cutAtLimit = true;
    }

    /** Passes this many more bytes, then none until {@link #heal}. */
    public synchronized void holdAfter(long bytes) {
        allowance = bytes;
        cutAtLimit = false;
    }

    /** How often a limit of {@link #cutAfter} or {@link #holdAfter} was reached. */
    public synchronized int faults() {
        return faults;
    }

    /** The open connections stay open, but carry nothing ever again. New ones work. */
    public void blackHole() {
        links.forEach(link -> link.silent = true);
    }

    /** Delays each piece of an answer. */
    public void delay(Duration each) {
        delay = each;
    }

    /** Closes the open connections, and each new one at once. */
    public void refuse() {
        refusing = true;
        cut();
    }

    /** Ends refusals, delays and limits. */
    public synchronized void heal() {
        refusing = false;
        delay = Duration.ZERO;
        allowance = Long.MAX_VALUE;
        notifyAll();
    }

    @Override
    public void close() {
        closeQuietly(listener);
        cut();
        heal();
    }

    private void accept() throws IOException {
        while (!listener.isClosed()) {
            Link link = new Link(listener.accept());
            links.add(link);
            background(link::run);
        }
    }

    /** How many of these bytes may pass now. It is 0 when the connections were cut instead. */
    private synchronized int admit(int wanted) throws InterruptedException {
        if (allowance == 0 && cutAtLimit) {
            cut();
            allowance = Long.MAX_VALUE;
            return 0;
        }
        while (allowance == 0) {
            wait();
        }
        int admitted = (int) Math.min(wanted, allowance);
        allowance -= admitted;
        faults += allowance == 0 ? 1 : 0;
        return admitted;
    }

    private final class Link {
        private final Socket client;
        private final Socket server = new Socket();
        private volatile boolean silent;

        Link(Socket client) {
            this.client = client;
        }

        void run() throws IOException, InterruptedException {
            try {
                if (!refusing) {
                    server.connect(new InetSocketAddress(targetHost, targetPort));
                    server.setTcpNoDelay(true);
                    client.setTcpNoDelay(true);
                    background(() -> pump(client, server, false));
                    pump(server, client, true);
                }
            } finally {
                end();
            }
        }

        private void pump(Socket from, Socket to, boolean answers) throws IOException, InterruptedException {
            byte[] buffer = new byte[64 * 1024];
            try {
                for (int read = from.getInputStream().read(buffer);
                        read >= 0;
                        read = from.getInputStream().read(buffer)) {
                    if (answers && !delay.isZero()) {
                        Thread.sleep(delay.toMillis());
                    }
                    for (int sent = 0; sent < read && !silent; ) {
                        int piece = answers ? admit(read - sent) : read - sent;
                        to.getOutputStream().write(buffer, sent, piece);
                        sent += piece;
                    }
                }
            } finally {
                end();
            }
        }

        /** A black hole swallows the news of a close too. */
        private void end() {
            if (!silent) {
                close();
            }
        }

        void close() {
            closeQuietly(client);
            closeQuietly(server);
            links.remove(this);
        }
    }

    private interface Work {
        void run() throws IOException, InterruptedException;
    }

    private static void background(Work work) {
        Thread thread = new Thread(
                () -> {
                    try {
                        work.run();
                    } catch (IOException | InterruptedException closed) {
                        // That is how every connection ends.
                    }
                },
                "faulty-proxy");
        thread.setDaemon(true);
        thread.start();
    }

    private static void closeQuietly(Closeable socket) {
        try {
            socket.close();
        } catch (IOException alreadyBroken) {
            // It is closed all the same.
        }
    }
}
