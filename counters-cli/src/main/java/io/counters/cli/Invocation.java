package io.counters.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import io.counters.Counters;
import io.counters.core.DistributedCounters;
import io.counters.core.config.DurationText;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a command works with: the store, opened at first use, and the person or script at the other end. */
final class Invocation implements AutoCloseable {
    static final String DEFAULT_STORE = "sqlite:counters.db";

    final CommonOptions options;
    final Terminal terminal;
    final Map<String, String> environment;
    private @Nullable Gson gson;
    private @Nullable Counters counters;

    Invocation(CommonOptions options, Terminal terminal, Map<String, String> environment) {
        this.options = options;
        this.terminal = terminal;
        this.environment = environment;
    }

    Counters counters() {
        if (counters == null) {
            counters = storeClient().build();
            note(counters.toString());
        }
        return counters;
    }

    /** Returns the settings of a client of the command's store. */
    DistributedCounters.Builder storeClient() {
        DistributedCounters.Builder builder =
                DistributedCounters.builder().fromEnvironment().uri(storeUri());
        Optional.ofNullable(options.site).ifPresent(builder::site);
        return withCommonSettings(builder);
    }

    /** Returns the settings of a client of some other store, which must never get this one's password. */
    DistributedCounters.Builder otherClient() {
        return withCommonSettings(DistributedCounters.builder());
    }

    private DistributedCounters.Builder withCommonSettings(DistributedCounters.Builder builder) {
        Optional.ofNullable(options.timeout)
                .or(() -> variable("COUNTERS_TIMEOUT").map(DurationText::parse))
                .ifPresent(builder::timeout);
        return builder.namespace(namespace()).noCleanUp();
    }

    String storeUri() {
        return Optional.ofNullable(options.store)
                .or(() -> variable("COUNTERS_URI"))
                .orElse(DEFAULT_STORE);
    }

    String namespace() {
        return Optional.ofNullable(options.namespace)
                .or(() -> variable("COUNTERS_NAMESPACE"))
                .orElse("default")
                .strip();
    }

    Optional<String> variable(String name) {
        return Optional.ofNullable(environment.get(name)).filter(text -> !text.isBlank());
    }

    /** Prints a result: the text, or with --json one object with the fields of all the records. */
    void print(String text, Record result, Record... more) {
        if (!options.json) {
            terminal.print(text);
            return;
        }
        JsonObject fields = gson().toJsonTree(result).getAsJsonObject();
        for (Record part : more) {
            fields.asMap().putAll(gson().toJsonTree(part).getAsJsonObject().asMap());
        }
        terminal.print(gson().toJson(fields));
    }

    /** Prints a line that JSON has no need of. */
    void printHeading(String text) {
        if (!options.json) {
            terminal.print(text);
        }
    }

    /** Tells a person something, apart from the results. */
    void note(String text) {
        if (!options.quiet) {
            terminal.note(text);
        }
    }

    /** Returns only if the user agrees to the act, which is a phrase such as "Delete the latch 'a'". */
    void confirm(String act) throws IOException {
        if (options.yes) {
            return;
        }
        if (!terminal.interactive()) {
            throw new Failure(Exit.REFUSED, act + "? There is no terminal to ask on, so add --yes");
        }
        terminal.note(act + "? [y/N]");
        String answer = new BufferedReader(new InputStreamReader(terminal.in(), UTF_8)).readLine();
        if (answer == null || !answer.strip().matches("(?i)y|yes")) {
            throw new Failure(Exit.REFUSED, "Not confirmed; nothing changed");
        }
    }

    private Gson gson() {
        if (gson == null) {
            gson = new GsonBuilder().disableHtmlEscaping().serializeNulls().create();
        }
        return gson;
    }

    @Override
    public void close() {
        if (counters != null) {
            counters.close();
        }
    }
}
