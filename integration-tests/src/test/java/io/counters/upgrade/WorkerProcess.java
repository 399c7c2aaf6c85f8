package io.counters.upgrade;

import io.counters.processes.ChildJvm;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** The driver's end of one {@link WorkerMain}. */
final class WorkerProcess implements AutoCloseable {
    private static final int PATIENCE_MINUTES = 3;

    private final Path log;
    private final ChildJvm jvm;
    private final Path library;
    private final AtomicLong lastId = new AtomicLong();
    private final Map<String, CompletableFuture<String>> unanswered = new ConcurrentHashMap<>();

    WorkerProcess(Path log, String classPath, String... arguments) throws IOException {
        this.log = log;
        jvm = new ChildJvm(log, 512, classPath, WorkerMain.class, arguments);
        BufferedReader replies = jvm.output();
        String location = replies.readLine();
        if (location == null) {
            throw new IllegalStateException("The worker did not start; see " + log);
        }
        library = Path.of(URI.create(location));
        new Thread(() -> listen(replies), "worker-output").start();
    }

    /** Returns the jar or folder from which the process loaded core. */
    Path library() {
        return library;
    }

    CompletableFuture<String> send(Place place, String site, Request request, String name, Object argument) {
        String id = String.valueOf(lastId.incrementAndGet());
        String line =
                String.join("\t", id, place.uri(), place.namespace(), site, request.name(), name, argument.toString());
        var reply = new CompletableFuture<String>();
        unanswered.put(id, reply);
        jvm.send(line);
        if (!jvm.process().isAlive()) {
            reply.complete(WorkerMain.FAILED + "the process has ended");
        }
        return reply.completeOnTimeout(WorkerMain.FAILED + "no answer", PATIENCE_MINUTES, TimeUnit.MINUTES)
                .thenApply(result -> {
                    if (result.startsWith(WorkerMain.FAILED)) {
                        throw new AssertionError("'%s' %s; see %s".formatted(line, result, log));
                    }
                    return result;
                });
    }

    private void listen(BufferedReader replies) {
        try (replies) {
            for (String line; (line = replies.readLine()) != null; ) {
                String[] words = line.split(" ", 2);
                unanswered.remove(words[0]).complete(words[1]);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            unanswered.values().forEach(reply -> reply.complete(WorkerMain.FAILED + "the process has ended"));
        }
    }

    @Override
    public void close() {
        jvm.kill();
    }
}
