package io.counters.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.PrintWriter;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The standard streams. Names come from other programs, so no line is printed with a control character in it. */
record Terminal(InputStream in, PrintWriter out, PrintWriter err, boolean interactive) {
    private static final Pattern UNSAFE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    @SuppressWarnings("SystemConsoleNull") // It is null without a terminal, on both 17 and 25.
    static Terminal system() {
        // Not System.out, which would hide a closed pipe or a full disk.
        return new Terminal(
                System.in,
                new PrintWriter(new FileOutputStream(FileDescriptor.out), true, UTF_8),
                new PrintWriter(System.err, true, UTF_8),
                System.console() != null);
    }

    void print(String line) {
        out.println(safe(line));
        if (out.checkError()) {
            throw new Failure(Exit.FAILED, "Standard output is closed or full");
        }
    }

    void note(String line) {
        err.println(safe(line));
    }

    /** Escapes as JSON does, so that a line of JSON keeps its meaning. */
    private static String safe(String text) {
        return UNSAFE.matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(found.group()
                        .chars()
                        .mapToObj(unit -> String.format("\\u%04x", unit))
                        .collect(Collectors.joining())));
    }
}
