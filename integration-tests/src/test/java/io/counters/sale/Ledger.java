package io.counters.sale;

import static io.counters.HoldState.CONFIRMED;
import static io.counters.HoldState.HELD;
import static io.counters.HoldState.LAPSED;
import static io.counters.HoldState.REFUSED;
import static io.counters.HoldState.RELEASED;

import io.counters.HoldState;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The buyers' own records: what each was told during the sale, and on asking again after it. */
final class Ledger {
    private final Map<String, Set<HoldState>> during = new HashMap<>();
    private final Map<String, Set<HoldState>> after = new HashMap<>();
    private final Set<String> confirmed = new HashSet<>();

    void told(String buyer, HoldState state) {
        during.computeIfAbsent(buyer, unused -> EnumSet.noneOf(HoldState.class)).add(state);
        if (state == CONFIRMED) {
            confirmed.add(buyer);
        }
    }

    void toldAgain(String buyer, HoldState state) {
        after.computeIfAbsent(buyer, unused -> EnumSet.noneOf(HoldState.class)).add(state);
    }

    int confirmed() {
        return confirmed.size();
    }

    Set<HoldState> answers(String buyer) {
        return during.getOrDefault(buyer, Set.of());
    }

    /** Returns what the buyer must be told once the sale is over. A hold that nobody ended has lapsed by then. */
    HoldState outcome(String buyer) {
        return endings(buyer).findFirst().orElse(answers(buyer).contains(HELD) ? LAPSED : REFUSED);
    }

    /** Returns what is wrong with a sale of this many seats to these buyers, in words. */
    List<String> faults(List<String> buyers, int seats) {
        List<String> faults = new ArrayList<>();
        if (confirmed() != seats) {
            faults.add("%d buyers were confirmed for %d seats".formatted(confirmed(), seats));
        }
        for (String buyer : buyers) {
            Set<HoldState> first = answers(buyer);
            Set<HoldState> again = after.getOrDefault(buyer, Set.of());
            boolean sound = !first.isEmpty()
                    && !first.contains(HoldState.NOT_FOUND)
                    && endings(buyer).count() <= 1
                    && again.equals(Set.of(outcome(buyer)));
            if (!sound) {
                faults.add("%s was told %s, and on asking again %s".formatted(buyer, first, again));
            }
        }
        return faults;
    }

    private Stream<HoldState> endings(String buyer) {
        return Stream.of(CONFIRMED, RELEASED, LAPSED).filter(answers(buyer)::contains);
    }
}
