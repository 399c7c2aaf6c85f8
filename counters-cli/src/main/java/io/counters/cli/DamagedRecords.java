package io.counters.cli;

import io.counters.CountersException;
import io.counters.StoreRejectedException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Names, once each, the records that a listing or a sweep cannot read, and fails the command when the rest is done. */
final class DamagedRecords {
    private final Terminal terminal;
    private final Set<String> named = ConcurrentHashMap.newKeySet();

    private DamagedRecords(Terminal terminal) {
        this.terminal = terminal;
    }

    /** Runs a command's whole work, and closes its client. */
    static void passOver(Invocation call, Consumer<DamagedRecords> work) {
        DamagedRecords damaged = new DamagedRecords(call.terminal);
        call.counters().onBackgroundError(error -> {
            // The others, such as a cache's, take nothing from the result. They can be of the same type, so a test
            // holds core to these words.
            if (String.valueOf(error.getMessage()).contains(" was passed over: ")) {
                damaged.name(error);
            }
        });
        work.accept(damaged);
        // Listeners run on other threads, and closing waits for them.
        call.close();
        if (!damaged.named.isEmpty()) {
            throw new Failure(
                    Exit.REJECTED,
                    "The rest is done, but the records named above were left out. Repair or remove them with the"
                            + " store's own tools, or upgrade this command if they are of a newer format");
        }
    }

    /** Returns what is read about a listed name, or empty if one of its records is damaged. */
    <T> Optional<T> read(Supplier<T> reading) {
        try {
            return Optional.of(reading.get());
        } catch (StoreRejectedException e) {
            name(e);
            return Optional.empty();
        }
    }

    private void name(CountersException error) {
        String line = "counters: " + error.getMessage();
        if (named.add(line)) {
            terminal.note(line);
        }
    }
}
