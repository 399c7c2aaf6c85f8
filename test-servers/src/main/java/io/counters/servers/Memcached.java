package io.counters.servers;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.util.List;

/** A real memcached. A restart empties it. */
public final class Memcached extends Server {
    private Memcached() {
        super("memcached", 1);
    }

    /** Starts {@code memcached} from the PATH, else in Docker, else aborts the test. */
    public static Memcached start() {
        return start(Memcached::new);
    }

    /** Sends one line of the text protocol, such as {@code flush_all}, and returns the reply. */
    public String command(String line) {
        try (Socket socket = Loopback.connect(port())) {
            socket.getOutputStream().write((line + "\r\nquit\r\n").getBytes(US_ASCII));
            return new String(socket.getInputStream().readAllBytes(), US_ASCII).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    void launch() {
        String port = "--port=" + port();
        if (Programs.find("memcached").isPresent()) {
            // Root must name a user; for anyone else the option is ignored.
            spawn("memcached", List.of("memcached", port, "-l", Loopback.HOST, "-U", "0", "-u", "root"));
        } else {
            String missing = Programs.missing("memcached", "Debian's memcached");
            spawn(Docker.container(missing, "memcached:1.6", ports()).withCommand("memcached", port));
        }
    }

    @Override
    void awaitReady(int node) {
        ChildProcess process = processes.get(node);
        process.await(() -> command("stats").contains("STAT pid " + process.pid() + "\r"));
    }

    @Override
    String uriAt(String addresses) {
        return "memcached://" + addresses;
    }
}
