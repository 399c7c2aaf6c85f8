package io.counters.manual;

import io.counters.Counters;
import io.counters.LatchAbortedException;
import io.counters.LatchProgress;
import java.io.IOException;
import java.util.function.Consumer;

class QueueWorker {
    interface Message {
        String job();

        String file();

        void acknowledge();
    }

    interface Converter {
        void convert(String file) throws IOException;
    }

    /** If this throws, or the process dies, the message comes again. */
    static void onMessage(Counters counters, Message message, Converter converter, Consumer<LatchProgress> publish)
            throws InterruptedException {
        var latch = counters.getCountDownLatch(message.job());
        try {
            if (!latch.isFinished(message.file())) {
                try {
                    converter.convert(message.file());
                    latch.countDown(message.file());
                } catch (IOException e) {
                    latch.fail(message.file(), e.getClass().getName());
                }
            }
            // Also for a task that was finished before: its worker may have died in the step.
            latch.runOnceIfOpen(() -> publish.accept(latch.progress()));
        } catch (LatchAbortedException e) {
            // The job is given up, and the message with it.
        }
        message.acknowledge();
    }
}
