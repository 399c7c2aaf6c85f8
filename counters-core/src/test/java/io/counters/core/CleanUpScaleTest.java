package io.counters.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.spi.Cell;
import io.counters.spi.Page;
import io.counters.spi.Reclaimed;
import io.counters.spi.ScanListener;
import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What clean-up reads beside a million permanent counters, which the store makes up as they are listed. */
class CleanUpScaleTest extends CleanUpSubject {
    private static final int MILLION = 1_000_000;
    private static final int PAGE = 1_000;

    /** How a store's scans read. */
    enum Layout {
        /** As SQLite, HBase and Datastore: a counter with no keys is no part of the scan of marks. */
        ORDERED,
        /** As etcd: that scan reads each counter's receipt, and the counter. */
        RECEIPTS,
        /** The same, in a store that does not say what it reads. */
        SILENT,
        /** As Aerospike: every scan reads every counter, whatever its prefix. */
        UNORDERED
    }

    private final AtomicLong reads = new AtomicLong();

    /** The made-up counters come first, and then what the memory store holds. */
    private Object withAMillion(Layout layout, String method, Object[] arguments, Callable<Object> request)
            throws Exception {
        boolean lists = method.equals("readableCells");
        boolean reclaims = method.equals("reclaimWithin");
        boolean returnsThem = lists && arguments[0].equals("ns/long/");
        if (returnsThem || (lists && layout == Layout.UNORDERED) || (reclaims && layout != Layout.ORDERED)) {
            int at = lists ? 1 : 3;
            String cursor = ((Optional<?>) arguments[at]).map(String::valueOf).orElse("#0");
            int from = cursor.startsWith("#") ? Integer.parseInt(cursor.substring(1)) : MILLION;
            if (from < MILLION) {
                int read = lists ? PAGE : 2 * PAGE;
                reads.addAndGet(read);
                if (!returnsThem && layout != Layout.SILENT) {
                    ((ScanListener) arguments[at + 1]).read(read);
                }
                Optional<String> next = Optional.of("#" + (from + PAGE));
                return reclaims ? new Reclaimed(0, next) : new Page<>(returnsThem ? page(from) : List.of(), next);
            }
            arguments[at] = Optional.of(cursor).filter(text -> !text.startsWith("#"));
        }
        Object answer = request.call();
        reads.addAndGet(1 + (answer instanceof Page<?> page ? page.items().size() : 0));
        return answer;
    }

    private static List<Cell> page(int from) {
        return IntStream.range(from, from + PAGE)
                .mapToObj(
                        i -> new Cell("ns/long/-/" + i, i, 1, Map.of(), Instant.EPOCH, Instant.EPOCH, Optional.empty()))
                .toList();
    }

    private Member cleanerOn(Layout layout) {
        return cleanerThrough((method, arguments, request) -> withAMillion(layout, method, arguments, request));
    }

    @ParameterizedTest
    @EnumSource
    void aDayReadsAtMostAMillionRecords(Layout layout) {
        cleanerOn(layout);

        time.pass(Duration.ofDays(1));

        System.out.println(layout + ": " + reads + " records read in a day");
        assertThat(reads.get()).isBetween(MILLION / 2L, (long) MILLION);
    }

    @Test
    void whatLiesBehindThemIsReachedAndThenPaysForTheNextScan() {
        IntStream.range(0, 10_000).forEach(i -> putExpired("z" + i));
        Member cleaner = cleanerThrough((method, arguments, request) -> {
            if (method.equals("reclaimWithin")) {
                // The memory store would read every cell for its marks, and there are none.
                ((ScanListener) arguments[4]).read(0);
                return new Reclaimed(0, Optional.empty());
            }
            return withAMillion(Layout.ORDERED, method, arguments, request);
        });

        int hours = 0;
        for (; cleaner.count("removed") == 0 && hours < 48; hours++) {
            minutesPass(60);
        }
        minutesPass(60);
        long readsSoFar = reads.get();
        minutesPass(60);

        assertThat(hours).isBetween(24, 36);
        assertThat(names("long")).isEmpty();
        assertThat(cleaner.gauge("last.pass")).isNotNaN();
        assertThat(readsSoFar - (hours + 1) * 30_000L)
                .as("reads beyond the allowance")
                .isGreaterThan(50_000);
        assertThat(reads.get() - readsSoFar).as("reads in the next hour").isLessThan(40_000);
    }

    @Test
    void keysDoNotWaitForThem() {
        writer().atomicLong("orders", expiringAfter(10_000).withKeyRetention(Duration.ofMinutes(30)))
                .add(1, "key");
        Cell orders = cells("long").get(0);
        cleanerOn(Layout.ORDERED);

        minutesPass(60);

        assertThat(marks(orders)).isEmpty();
    }

    /** Such as order numbers or UUIDs of version 7. They come faster than the allowance, so the scan's end recedes. */
    @Test
    void keysThatAreWrittenInAscendingOrderDoNotPileUp() {
        int perSecond = 20;
        Duration retention = Duration.ofHours(2);
        Instant start = now();
        ToIntFunction<Instant> writtenBy =
                at -> (int) Duration.between(start, at).toSeconds() * perSecond;
        BitSet gone = new BitSet();
        cleanerThrough((method, arguments, request) -> {
            if (!method.equals("reclaimWithin")) {
                return request.call();
            }
            int written = writtenBy.applyAsInt(now());
            int expired = writtenBy.applyAsInt(((Instant) arguments[2]).minus(retention));
            int from = ((Optional<?>) arguments[3])
                    .map(String::valueOf)
                    .map(Integer::valueOf)
                    .orElse(0);
            int[] page = IntStream.iterate(
                            gone.nextClearBit(from), key -> key < written, key -> gone.nextClearBit(key + 1))
                    .limit(PAGE)
                    .toArray();
            int[] dead = IntStream.of(page).filter(key -> key < expired).toArray();
            IntStream.of(dead).forEach(gone::set);
            ((ScanListener) arguments[4]).read(page.length);
            return new Reclaimed(
                    dead.length, page.length < PAGE ? Optional.empty() : Optional.of("" + (page[PAGE - 1] + 1)));
        });

        for (int hour = 1; hour <= 16; hour++) {
            minutesPass(60);
            assertThat(writtenBy.applyAsInt(now()) - gone.cardinality())
                    .as("keys stored after %d hours", hour)
                    .isLessThan(4 * writtenBy.applyAsInt(start.plus(retention)));
        }
    }
}
