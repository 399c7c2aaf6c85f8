package io.counters.etcd;

import static io.counters.etcd.Fixtures.ETCD;
import static io.counters.etcd.Fixtures.eventually;
import static io.counters.etcd.Fixtures.unique;
import static org.assertj.core.api.Assertions.assertThat;

import io.counters.Counters;
import io.counters.CountersException;
import io.counters.core.DistributedCounters;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FloodTest {
    /** More than twice the default cap, so that calls which have timed out must have been let go. */
    private static final String CALLS = "40000";

    @Test
    void asynchronousAddsToAFrozenServerFitIn64MegabytesOnOneNameAndOnMany(@TempDir Path folder) throws Exception {
        String uri = ETCD.get().uri() + "?prefix=/" + unique();
        try (ChildJvm one = ChildJvm.start(folder, List.of(), Flood.class, uri, CALLS, "1");
                ChildJvm many = ChildJvm.start(folder, List.of(), Flood.class, uri, CALLS, CALLS)) {
            eventually()
                    .until(() -> one.printed().contains("connected")
                            && many.printed().contains("connected"));
            ETCD.get().freeze();
            try {
                one.process().getOutputStream().close();
                many.process().getOutputStream().close();

                assertThat(one.result()).contains(CALLS + " calls failed");
                assertThat(many.result()).contains(CALLS + " calls failed");
            } finally {
                ETCD.get().thaw();
            }
        }
    }

    /** Takes a URI, a number of calls and a number of names. It begins when its input ends. */
    static final class Flood {
        private Flood() {}

        @SuppressWarnings("FutureReturnValueIgnored") // The callback counts both outcomes.
        public static void main(String[] arguments) throws IOException, InterruptedException {
            int calls = Integer.parseInt(arguments[1]);
            int names = Integer.parseInt(arguments[2]);
            CountDownLatch ended = new CountDownLatch(calls);
            AtomicInteger failed = new AtomicInteger();
            try (Counters counters = DistributedCounters.open(arguments[0])) {
                // On a busy machine, loading the classes can take longer than the default timeout.
                eventually()
                        .ignoreExceptions()
                        .until(() -> counters.atomicLong("flood-0").increment() > 0);
                System.out.println("connected");
                System.in.readAllBytes();
                for (int call = 1; call <= calls; call++) {
                    counters.atomicLong("flood-" + call % names).addAsync(1).whenComplete((value, failure) -> {
                        if (failure instanceof CountersException) {
                            failed.incrementAndGet();
                        }
                        ended.countDown();
                    });
                }
                ended.await();
            }
            System.out.println(failed + " calls failed");
        }
    }
}
