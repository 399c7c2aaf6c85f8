package io.counters.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.Counters;
import io.counters.core.DistributedCounters;
import io.counters.processes.ChildJvm;
import io.counters.servers.BareStore;
import io.counters.spi.Change;
import io.counters.spi.Store;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** A process whose copy stands still once it has sent some of the keys and tasks, so that a kill is sure to interrupt it. */
final class StallingCopy {
    private static final String STALLED = "stalled";

    private StallingCopy() {}

    /** Starts the copy, and sends it SIGKILL half-way. The folder gets its log. */
    static void runAndKill(Place source, Place target, Path folder) throws IOException {
        Path log = folder.resolve("copy.log");
        var jvm = new ChildJvm(
                log, 256, StallingCopy.class, source.uri(), source.namespace(), target.uri(), target.namespace());
        try (BufferedReader output = jvm.output()) {
            boolean stalled = output.lines().anyMatch(STALLED::equals);
            assertThat(stalled)
                    .as("the copy got half-way; it said: %s", Files.readString(log))
                    .isTrue();
        } finally {
            jvm.kill();
        }
    }

    public static void main(String[] arguments) {
        try {
            Counters source =
                    new Place(arguments[0], arguments[1]).client(Fleet.NO_SITE).build();
            Counters target = DistributedCounters.builder()
                    .store(stalling(BareStore.open(arguments[2])))
                    .namespace(arguments[3])
                    .timeout(Place.TIMEOUT)
                    .build();
            source.admin().copyTo(target);
        } catch (RuntimeException e) {
            e.printStackTrace();
            System.exit(1);
        }
        System.exit(0);
    }

    private static Store stalling(Store store) {
        var marksWritten = new AtomicInteger();
        return (Store) Proxy.newProxyInstance(
                Store.class.getClassLoader(), new Class<?>[] {Store.class}, (self, method, arguments) -> {
                    int marks = method.getName().startsWith("apply") ? marksIn(arguments[0]) : 0;
                    if (marks > 0 && marksWritten.get() >= Store.MAX_MARKS) {
                        System.out.println(STALLED);
                        // Only the end of the test's JVM ends this input.
                        System.in.readAllBytes();
                        System.exit(1);
                    }
                    try {
                        Object result = method.invoke(store, arguments);
                        marksWritten.addAndGet(marks);
                        return result;
                    } catch (InvocationTargetException e) {
                        throw e.getTargetException();
                    }
                });
    }

    private static int marksIn(Object changes) {
        return changes instanceof List<?> batch
                ? batch.stream().mapToInt(StallingCopy::marksIn).sum()
                : ((Change) changes).effect().marks().size();
    }
}
