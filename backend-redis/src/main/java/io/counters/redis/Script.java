package io.counters.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * The Lua scripts. None declares {@code no-writes}, so a replica refuses even those that only read. A full server refuses
 * those without {@code allow-oom} before they start.
 */
@SuppressWarnings("ImmutableEnumChecker") // A Text holds only strings.
enum Script {
    COMMAND("allow-oom", "command"),
    READ("allow-oom", "cell", "read"),
    CREATE("", "cell", "create"),
    CHANGE("", "plain", "cell", "step"),
    FENCE("allow-oom", "cell", "step"),
    REMOVE("allow-oom", "cell", "remove");

    /** What a server is sent, and the name by which it knows that afterward. */
    record Text(String source, String digest) {}

    final Text silent;

    /** Also publishes what it changes, on the cell's channel. */
    final Text announcing;

    Script(String flags, String... files) {
        String header = flags.isEmpty() ? "#!lua\n" : "#!lua flags=" + flags + "\n";
        String body = Arrays.stream(files).map(Script::read).collect(Collectors.joining());
        silent = text(header + "local announces = false\n" + body);
        announcing = text(header + "local announces = true\n" + body);
    }

    private static String read(String file) {
        try (InputStream in = Objects.requireNonNull(Script.class.getResourceAsStream(file + ".lua"), file)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Text text(String source) {
        try {
            byte[] digest = MessageDigest.getInstance("SHA-1").digest(source.getBytes(UTF_8));
            return new Text(source, HexFormat.of().formatHex(digest));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
