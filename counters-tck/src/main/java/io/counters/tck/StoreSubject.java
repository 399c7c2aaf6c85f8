package io.counters.tck;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.spi.Cell;
import io.counters.spi.Mark;
import io.counters.spi.NewCell;
import io.counters.spi.Outcome;
import io.counters.spi.Snapshot;
import io.counters.spi.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a test of the SPI starts with. Writing through one store and reading through the other defeats any cache. */
abstract class StoreSubject extends Subject {
    final String prefix = namespace + "/";
    final Writer writer = new Writer(clock);

    StoreSubject(SharedStores stores) {
        super(stores);
    }

    final PatientStore store() {
        return store(0);
    }

    final PatientStore other() {
        return store(1);
    }

    final PatientStore store(int turn) {
        return new PatientStore(stores.get(turn));
    }

    final NewCell newCell(String name, long value) {
        return new NewCell(prefix + name, value, Map.of(), clock.instant(), Optional.empty());
    }

    final Cell create(String name, long value) {
        return store().create(newCell(name, value));
    }

    final Cell createExpiring(String name, Instant expiry) {
        return store().create(new NewCell(prefix + name, 0, Map.of(), clock.instant(), Optional.of(expiry)));
    }

    final long valueOf(Cell cell) {
        return other().reread(cell).value();
    }

    final Instant in(Duration duration) {
        return clock.instant().plus(duration);
    }

    /** Writes the marks in the largest changes allowed, each adding one. */
    final void writeMarks(Cell cell, List<Mark> marks) {
        for (int from = 0; from < marks.size(); from += Store.MAX_MARKS) {
            List<Mark> some = marks.subList(from, Math.min(marks.size(), from + Store.MAX_MARKS));
            assertThat(store().apply(writer.add(cell, 1, some))).isInstanceOf(Outcome.Applied.class);
        }
    }

    static Mark mark(String name) {
        return new Mark(name, 1, OptionalLong.empty(), Optional.empty());
    }

    static Mark expiring(String name, Instant expiry) {
        return new Mark(name, 1, OptionalLong.empty(), Optional.of(expiry));
    }

    static List<Mark> marks(String prefix, int count) {
        return numbered(prefix, count).stream().map(StoreSubject::mark).toList();
    }

    static List<Mark> expiringMarks(int count, Instant expiry) {
        return numbered("m", count).stream().map(name -> expiring(name, expiry)).toList();
    }

    static List<String> namesOf(List<Mark> marks) {
        return marks.stream().map(Mark::name).toList();
    }

    static Outcome applied(long before) {
        return new Outcome.Applied(before);
    }

    static Outcome refused(Cell cell, Mark... marks) {
        return new Outcome.Refused(
                new Snapshot(cell, Stream.of(marks).collect(Collectors.toMap(Mark::name, mark -> mark))));
    }
}
