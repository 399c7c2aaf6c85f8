package io.counters.core.copy;

import io.counters.core.copy.Found.Counter;
import io.counters.spi.Cell;
import java.util.ArrayList;
import java.util.List;

/** A counter that both sides have. */
record Match(CounterKey key, Counter source, Counter target) {
    /** Returns the cells that both sides have, each from the source's to the target's. */
    List<Link> links() {
        List<Link> links = new ArrayList<>(List.of(new Link(key, source.root(), target.root())));
        source.parts().forEach((place, part) -> {
            Cell other = target.parts().get(place);
            if (other != null) {
                links.add(new Link(key, part, other));
            }
        });
        return links;
    }
}
