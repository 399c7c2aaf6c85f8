package io.counters.bench;

import io.counters.bench.clients.Backend;
import io.counters.bench.parts.Part;
import io.counters.bench.parts.Trial;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;

/** The parts that share one fresh server and one client JVM. */
record Session(Backend store, Part.Setting setting, List<Part> parts) {
    static List<Session> plan(Set<Part> parts, Set<Backend> stores) {
        return stores.stream()
                .sorted()
                .flatMap(store -> Arrays.stream(Part.Setting.values())
                        .map(setting -> new Session(
                                store,
                                setting,
                                parts.stream()
                                        .filter(part -> part.runs(store, setting))
                                        .sorted()
                                        .toList())))
                .filter(session -> !session.parts().isEmpty())
                .toList();
    }

    /** Runs the trial of each part, given the store's URI. A part that cannot run gets a row that says why. */
    void run(BiFunction<Part, String, Trial> trialAt, List<String> jvmOptions)
            throws IOException, InterruptedException {
        try (RunningStore running = RunningStore.start(store, setting == Part.Setting.DELAYED)) {
            List<Trial> trials = parts.stream()
                    .map(part -> trialAt.apply(part, running.uri()))
                    .toList();
            ClientJvm.run(trials, setting == Part.Setting.SMALL_HEAP, jvmOptions);
        } catch (RuntimeException e) {
            for (Part part : parts) {
                Trial trial = trialAt.apply(part, "");
                if (!trial.hasReported()) {
                    trial.reportStop(e);
                }
            }
        }
    }
}
