package io.counters.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;

/** Enough of Redis's protocol to administer a server, so that no client reaches the class path of other stores' tests. */
final class RedisProtocol {
    private RedisProtocol() {}

    /** Returns the reply's texts and numbers in order, with nested lists flattened and nulls left out. */
    static List<String> send(int port, List<String> command) {
        var request = new StringBuilder("*" + command.size() + "\r\n");
        command.forEach(word -> request.append("$" + word.getBytes(UTF_8).length + "\r\n" + word + "\r\n"));
        try (Socket socket = Loopback.connect(port)) {
            socket.getOutputStream().write(request.toString().getBytes(UTF_8));
            List<String> reply = new ArrayList<>();
            read(new BufferedInputStream(socket.getInputStream()), reply);
            return reply;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void read(InputStream in, List<String> reply) throws IOException {
        int type = in.read();
        String line = line(in);
        switch (type) {
            case '-' -> throw new IllegalStateException(line);
            case '*' -> {
                for (int left = Integer.parseInt(line); left > 0; left--) {
                    read(in, reply);
                }
            }
            case '$' -> {
                if (!line.equals("-1")) {
                    reply.add(new String(in.readNBytes(Integer.parseInt(line)), UTF_8));
                    line(in);
                }
            }
            default -> reply.add(line);
        }
    }

    private static String line(InputStream in) throws IOException {
        var line = new StringBuilder();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) {
                throw new EOFException("Redis hung up");
            }
            line.append((char) next);
        }
        return line.toString().strip();
    }
}
