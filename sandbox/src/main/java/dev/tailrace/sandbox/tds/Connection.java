package dev.tailrace.sandbox.tds;

import dev.tailrace.sandbox.api.Results;
import dev.tailrace.sandbox.api.Session;
import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.tds.Prelogin.Encryption;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.util.OptionalInt;
import java.util.concurrent.CancellationException;

/** One client, from its first byte to its last. */
final class Connection {
    private final Socket socket;
    private final Listener.Settings settings;
    private final InputStream socketIn;
    private InputStream in;
    private OutputStream out;

    Connection(Socket socket, Listener.Settings settings) throws IOException {
        this.socket = socket;
        this.settings = settings;
        socket.setTcpNoDelay(true);
        socketIn = new BufferedInputStream(socket.getInputStream());
        in = socketIn;
        out = socket.getOutputStream();
    }

    void serve(OptionalInt redirectPort) throws IOException {
        Encryption encryption =
                Prelogin.answer(Message.read(in).expect(Message.PRELOGIN), settings.majorVersion(), out);
        Login login = readLogin(encryption);
        int packetBytes = login.packetBytes(encryption == Encryption.FULL);
        Session session;
        try {
            session = login.open(settings.server(), this::disconnect);
        } catch (SqlError refusal) {
            Response response = respond(new PacketWriter(out, Message.REPLY, packetBytes, 0));
            response.error(refusal);
            response.send();
            return;
        }
        var packets = new PacketWriter(out, Message.REPLY, packetBytes, session.id());
        var requests = new Requests(session);
        try {
            Response response = respond(packets);
            response.loggedIn(session.database(), settings.majorVersion(), packetBytes);
            redirectPort.ifPresent(port -> response.redirect(Listener.HOST, port));
            response.send();
            for (boolean open = redirectPort.isEmpty(); open; ) {
                Message request = Message.read(in);
                Response answer = respond(packets);
                if (request.resetsConnection()) {
                    requests.close();
                    requests = new Requests(login.open(settings.server(), this::disconnect));
                    answer.connectionReset();
                }
                answer(request, requests, answer);
                open = !answer.fatal();
            }
        } finally {
            requests.close();
        }
    }

    private Login readLogin(Encryption encryption) throws IOException {
        InputStream source = in;
        if (encryption != Encryption.NONE) {
            var tls = new Tls(settings.tls(), in, out);
            tls.handshake();
            source = tls.input();
            if (encryption == Encryption.FULL) {
                in = source;
                out = tls.output();
            }
        }
        return Login.parse(Message.read(source).expect(Message.LOGIN));
    }

    private static void answer(Message request, Requests requests, Response response) {
        try {
            if (request.type() == Message.ATTENTION) {
                response.cancelled();
            } else if (request.abandoned()) {
                response.abandoned();
            } else {
                requests.run(request, response);
            }
        } catch (SqlError error) {
            response.error(error);
        } catch (CancellationException cancelled) {
            // The attention is read next, and acknowledged in a message of its own.
            response.done(Results.Statement.OTHER, -1);
        }
        response.send();
    }

    /** A client sends nothing but an attention while it waits for an answer. */
    private Response respond(PacketWriter packets) {
        return new Response(packets, () -> {
            try {
                return socketIn.available() > 0;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private void disconnect() {
        Listener.close(socket);
    }
}
