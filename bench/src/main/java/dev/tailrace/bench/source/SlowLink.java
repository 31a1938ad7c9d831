package dev.tailrace.bench.source;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;

/** A loopback relay that holds back what clients send to the source, which lengthens every round trip. */
public final class SlowLink implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();

    public SlowLink(Server server, Duration delay) throws IOException {
        threads.execute(() -> accept(server, delay));
    }

    public String host() {
        return listener.getInetAddress().getHostAddress();
    }

    public int port() {
        return listener.getLocalPort();
    }

    private void accept(Server server, Duration delay) {
        try {
            while (true) {
                Socket client = listener.accept();
                Socket source = new Socket(server.host(), server.port());
                threads.execute(() -> relay(client, source, delay));
                threads.execute(() -> relay(source, client, Duration.ZERO));
            }
        } catch (IOException closed) {
            threads.shutdown();
        }
    }

    private static void relay(Socket from, Socket to, Duration delay) {
        byte[] buffer = new byte[64 * 1024];
        try (from;
                to) {
            to.setTcpNoDelay(true);
            for (int length; (length = from.getInputStream().read(buffer)) >= 0; ) {
                LockSupport.parkNanos(delay.toNanos());
                to.getOutputStream().write(buffer, 0, length);
            }
        } catch (IOException closed) {
            // One end has gone, and closing both tells the other.
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
