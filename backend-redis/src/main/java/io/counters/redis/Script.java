package io.counters.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Objects;

/**
 * The Lua scripts. None declares {@code no-writes}, so a replica refuses even those that only read. A full server refuses
 * those without {@code allow-oom} before they start.
 */
enum Script {
    COMMAND("allow-oom", "command"),
    READ("allow-oom", "cell", "read"),
    CREATE("", "cell", "create"),
    CHANGE("", "plain", "cell", "step"),
    FENCE("allow-oom", "cell", "step"),
    REMOVE("allow-oom", "cell", "remove");

    final String source;
    final String digest;

    Script(String flags, String... files) {
        StringBuilder text = new StringBuilder(flags.isEmpty() ? "#!lua\n" : "#!lua flags=" + flags + "\n");
        for (String file : files) {
            try (InputStream in = Objects.requireNonNull(Script.class.getResourceAsStream(file + ".lua"), file)) {
                text.append(new String(in.readAllBytes(), UTF_8));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        source = text.toString();
        try {
            digest = HexFormat.of().formatHex(MessageDigest.getInstance("SHA-1").digest(source.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
