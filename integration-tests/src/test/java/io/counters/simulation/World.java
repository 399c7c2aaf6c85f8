package io.counters.simulation;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.counters.core.DistributedCounters;
import io.counters.core.store.Keys;
import io.counters.history.Ending;
import io.counters.history.Invocation;
import io.counters.history.Operation;
import io.counters.spi.Cache;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What the parts of one run share, and all that happened in it. A history's times are ticks, which count events. */
final class World {
    private record Line(long tick, Object event) {}

    static final Keys KEYS = new Keys("default");
    static final String EAST = "east";
    static final String WEST = "west";
    static final Instant BEGINNING = Instant.parse("2030-01-01T00:00:00Z");

    final Timeline timeline = new Timeline();
    final Troubles troubles = new Troubles(timeline);
    final Dice dice;
    final Defect defect;
    final MeterPaths meters = new MeterPaths();
    final List<Node> nodes = new ArrayList<>();
    final List<TracedCall> calls = new ArrayList<>();
    final List<Write> writes = new ArrayList<>();
    final Set<RarePath> paths = EnumSet.noneOf(RarePath.class);
    /** Every offset that a client's clock has had, in nanoseconds. */
    final LongSummaryStatistics skews = new LongSummaryStatistics();

    Optional<Cache> sharedCache = Optional.empty();
    boolean clientsKnowTheirSites = true;
    boolean clientsFailFast;
    /** Sets how a client of a site cleans up. */
    BiConsumer<String, DistributedCounters.Builder> cleanUp = (site, builder) -> builder.noCleanUp();
    /** The keys of the cells whose replication may stall. */
    Predicate<String> mayStall = key -> false;

    /** Starts a client with callers, at a site. */
    Consumer<String> startNode;
    /** What may befall a client on either side of a request. */
    Consumer<Node> aroundRequests = node -> {};

    int cellsPerPage = Integer.MAX_VALUE;
    private final List<Operation> events = new ArrayList<>();
    private final List<Line> notes = new ArrayList<>();
    private final List<Long> tickTimes = new ArrayList<>();
    private final Server east;
    private Server west;
    private int lagMillis;
    private long leaptMillis;
    private Instant fastestClock = Instant.MIN;

    World(long seed, Defect defect) {
        dice = new Dice(seed);
        this.defect = defect;
        east = new Server(this, EAST);
        west = east;
    }

    /** Gives the sites a store each, in place of the one that they share. */
    void replicate() {
        lagMillis = dice.among(List.of(5, 30, 100));
        west = new Server(this, WEST);
        east.records.replicateTo(west.records, lagMillis);
        west.records.replicateTo(east.records, lagMillis);
    }

    boolean lags() {
        return lagMillis > 0;
    }

    /** Waits for the records that are on their way, once the faults are over. */
    void catchUp() {
        timeline.sleep(MILLISECONDS.toNanos(lagMillis) + 1);
    }

    Server server(String site) {
        return site.equals(EAST) ? east : west;
    }

    List<Node> openNodes() {
        return nodes.stream().filter(Node::isOpen).toList();
    }

    Instant now() {
        return BEGINNING.plusNanos(timeline.now()).plusMillis(leaptMillis);
    }

    /** Moves every clock forward, unless this epoch millisecond has passed. No timer notices, so it costs nothing. */
    void leapTo(long millis) {
        leaptMillis += Math.max(0, millis - now().toEpochMilli());
        note("the time is " + now().toEpochMilli());
    }

    Instant readClock(long skew) {
        Instant shown = now().plusNanos(skew);
        fastestClock = shown.isAfter(fastestClock) ? shown : fastestClock;
        return shown;
    }

    Instant fastestClock() {
        return fastestClock;
    }

    /** Returns a number above all earlier ones. */
    long tick() {
        tickTimes.add(timeline.now());
        return tickTimes.size();
    }

    /** Adds a line to the log, and returns its tick. */
    long note(String text) {
        long tick = tick();
        notes.add(new Line(tick, "%d at %.3f ms: %s".formatted(tick, timeline.now() / 1e6, text)));
        return tick;
    }

    /** Returns the first tick at or after this time. */
    long tickAt(long nanos) {
        return 1 + tickTimes.stream().takeWhile(time -> time < nanos).count();
    }

    void reached(RarePath path) {
        paths.add(path);
    }

    void reachedIf(boolean seen, RarePath path) {
        if (seen) {
            reached(path);
        }
    }

    List<Write> writesOf(String key) {
        return writes.stream().filter(write -> write.cell().key().equals(key)).toList();
    }

    /** Returns the calls of the history that were made on this name. */
    List<TracedCall> callsOn(String name) {
        return calls.stream()
                .filter(call ->
                        call.invocation != null && call.invocation.name().equals(name))
                .toList();
    }

    /** Adds something to the history that the store is seen to have done. */
    void happened(Invocation event, long from, long to) {
        happened(new Operation(event, from, to, Ending.OK, 0));
    }

    void happened(Operation event) {
        events.add(event);
    }

    List<Operation> history() {
        return Stream.concat(
                        events.stream(),
                        calls.stream().filter(call -> call.invocation != null).map(TracedCall::operation))
                .toList();
    }

    /** Returns every call, write and note, a line each, in the order in which they began. */
    List<String> log() {
        return Stream.of(
                        notes.stream(),
                        calls.stream().map(call -> new Line(call.began.tick(), call)),
                        writes.stream().map(write -> new Line(write.tick(), write)))
                .flatMap(lines -> lines)
                .sorted(Comparator.comparingLong(Line::tick))
                .map(line -> line.event().toString())
                .toList();
    }
}
