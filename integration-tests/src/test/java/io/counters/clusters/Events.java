package io.counters.clusters;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * What a client process has reported, such as {@code wrote} or {@code told DISCONNECTED}: how often, and when last. An
 * event about a call carries the time at which the call began. Thread-safe.
 */
final class Events {
    static final String PREFIX = "event ";

    private final Map<String, Long> latest = new ConcurrentHashMap<>();
    private final Map<String, Integer> counts = new ConcurrentHashMap<>();

    /** Reports an event from a client process. */
    static void send(String event) {
        send(System.nanoTime(), event);
    }

    static void send(long time, String event) {
        // In one piece, because the journal shares the pipe.
        System.out.print(PREFIX + time + " " + event + "\n");
    }

    /** Takes in a line that {@link #send} wrote, and returns its event. */
    String receive(String line) {
        String[] fields = line.split(" ", 3);
        counts.merge(fields[2], 1, Integer::sum);
        latest.merge(fields[2], Long.valueOf(fields[1]), Math::max);
        return fields[2];
    }

    /** Returns the events that begin with this text and have happened since that time. */
    Set<String> since(long time, String beginning) {
        return latest.entrySet().stream()
                .filter(event -> event.getValue() >= time && event.getKey().startsWith(beginning))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    int count(String beginning) {
        return since(Long.MIN_VALUE, beginning).stream().mapToInt(counts::get).sum();
    }
}
