package io.counters.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.ByteArrayInputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;

/** How one command ended. */
record Run(int exit, String out, String err) {
    /** Runs a command in this JVM, with {@code uri} as its COUNTERS_URI. */
    static Run of(String uri, boolean interactive, byte[] input, String... arguments) {
        return of(Map.of("COUNTERS_URI", uri), interactive, input, arguments);
    }

    static Run of(Map<String, String> environment, boolean interactive, byte[] input, String... arguments) {
        var out = new StringWriter();
        var err = new StringWriter();
        var terminal =
                new Terminal(new ByteArrayInputStream(input), new PrintWriter(out), new PrintWriter(err), interactive);
        return new Run(Main.run(terminal, environment, arguments), out.toString(), err.toString());
    }

    static Run script(String uri, String... arguments) {
        return of(uri, false, new byte[0], arguments);
    }

    static Run person(String uri, String answer, String... arguments) {
        return of(uri, true, answer.getBytes(UTF_8), arguments);
    }

    /** Returns the output of a command that must have succeeded. */
    List<String> lines() {
        assertThat(exit).as(err).isZero();
        return out.lines().toList();
    }

    Run prints(String... lines) {
        assertThat(lines()).containsExactly(lines);
        return this;
    }

    /** Returns the one object that was printed, however the command ended. */
    JsonObject json() {
        assertThat(out).as(err).hasLineCount(1);
        return JsonParser.parseString(out).getAsJsonObject();
    }

    void printsAndFails(int code, String line, String words) {
        assertThat(out.lines()).as(err).containsExactly(line);
        new Run(exit, "", err).fails(code, words);
    }

    Run fails(int code, String... words) {
        assertThat(exit).as(err).isEqualTo(code);
        assertThat(err).contains(words).doesNotContain("\tat ", "Exception");
        assertThat(out).isEmpty();
        return this;
    }
}
