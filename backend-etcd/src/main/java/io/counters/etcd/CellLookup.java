package io.counters.etcd;

import io.counters.spi.Lookup;
import io.counters.spi.Mark;
import io.counters.spi.Snapshot;
import io.counters.support.Plan;
import io.etcd.jetcd.kv.GetResponse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Reads a cell with some of its marks. Their keys hold the epoch, which a first read gives and a second confirms. */
record CellLookup(Keys keys, RememberedViews views, Lookup lookup) {
    Plan<Exchange, Optional<Snapshot>> start() {
        return read(OptionalLong.empty());
    }

    private Plan<Exchange, Optional<Snapshot>> read(OptionalLong epoch) {
        List<Range> ranges = new ArrayList<>();
        ranges.add(keys.cell(lookup.key()));
        epoch.ifPresent(known ->
                lookup.marks().forEach(name -> ranges.add(Range.of(keys.mark(lookup.key(), known, name)))));
        return Exchange.read(ranges, found -> answer(epoch, found.get()));
    }

    private Plan<Exchange, Optional<Snapshot>> answer(OptionalLong expected, List<GetResponse> found) {
        Optional<StoredCell> stored =
                StoredCell.parse(lookup.key(), found.get(0).getKvs());
        if (stored.isEmpty()) {
            return Plan.done(Optional.empty());
        }
        OptionalLong epoch = OptionalLong.of(stored.get().base().epoch());
        if (!lookup.marks().isEmpty() && !epoch.equals(expected)) {
            return read(epoch);
        }
        Map<String, Mark> marks = new HashMap<>();
        found.stream()
                .skip(1)
                .flatMap(mark -> mark.getKvs().stream())
                .map(Values::mark)
                .forEach(mark -> marks.put(mark.name(), mark));
        Snapshot snapshot = new Snapshot(stored.get().cell(), marks);
        // A client's first change to a cell follows such a read, and then needs none of its own.
        views.remember(stored.get());
        return Plan.done(Optional.of(snapshot));
    }
}
