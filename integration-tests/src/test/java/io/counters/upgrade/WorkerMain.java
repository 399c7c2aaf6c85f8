package io.counters.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.counters.Counters;
import io.counters.core.DistributedCounters;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/**
 * A process with one client for each place and site. It first prints where its library comes from. Then it runs each
 * line of its input, {@code ID URI NAMESPACE SITE REQUEST NAME ARGUMENT} with tabs between, on a thread of its own, and
 * answers {@code ID RESULT}. Its arguments are the namespaces to clean up often, which the release cannot do.
 */
final class WorkerMain {
    static final String FAILED = "failed: ";

    private static final Duration CLEAN_UP_EVERY = Duration.ofSeconds(1);

    private WorkerMain() {}

    public static void main(String[] arguments) throws IOException {
        PrintStream replies = System.out;
        System.setOut(System.err);
        replies.println(
                DistributedCounters.class.getProtectionDomain().getCodeSource().getLocation());

        Map<List<String>, Counters> clients = new HashMap<>();
        Executor threads = Executors.newCachedThreadPool();
        var lines = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line; (line = lines.readLine()) != null; ) {
            String[] words = line.split("\t", 7);
            Counters client = clients.computeIfAbsent(
                    List.of(words).subList(1, 4),
                    unused -> open(new Place(words[1], words[2]), words[3], List.of(arguments)));
            threads.execute(() -> replies.println(words[0] + " " + answer(client, words)));
        }
        System.exit(0);
    }

    private static Counters open(Place place, String site, List<String> cleanedOften) {
        DistributedCounters.Builder builder = place.client(site);
        if (cleanedOften.contains(place.namespace())) {
            builder.cleanUpEvery(CLEAN_UP_EVERY);
            if (site.equals(Fleet.EAST)) {
                builder.cleanUpShared();
            }
        }
        return builder.build();
    }

    private static Object answer(Counters client, String[] words) {
        try {
            return Request.valueOf(words[4]).run(client, words[5], words[6]);
        } catch (RuntimeException | LinkageError e) {
            e.printStackTrace();
            return FAILED + e.toString().replaceAll("\\s+", " ");
        }
    }
}
