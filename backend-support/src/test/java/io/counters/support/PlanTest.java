package io.counters.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.CountersException;
import io.counters.OutcomeUnknownException;
import io.counters.StoreRejectedException;
import io.counters.spi.ItemResult;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class PlanTest {
    private final StoreRejectedException rejected = new StoreRejectedException("no");

    private final List<List<String>> rounds = new ArrayList<>();

    @Test
    void aPlanSendsNothingUntilItIsRunAndThenEachRequestOnce() {
        Plan<String, Integer> plan = ask("a").then(first -> ask(first + "b")).map(String::length);
        assertThat(rounds).isEmpty();

        assertThat(plan.run(rounds::add)).isEqualTo(2);
        assertThat(rounds).isEqualTo(List.of(List.of("a"), List.of("ab")));
    }

    @Test
    void itemsShareRoundsAndEndOrFailAlone() {
        Function<String, Plan<String, String>> start = item -> switch (item) {
            case "long" -> ask("l1").then(any -> ask("l2")).then(any -> ask("l3"));
            case "known" -> Plan.done("known");
            case "failing" -> ask("f1").then(any -> failAfter("f2"));
            default -> throw rejected;
        };

        List<ItemResult<String>> results =
                Plan.runAll(List.of("long", "invalid", "known", "failing"), start, rounds::add);

        assertThat(results)
                .containsExactly(
                        new ItemResult.Answered<>("l3"),
                        new ItemResult.Failed<>(rejected),
                        new ItemResult.Answered<>("known"),
                        new ItemResult.Failed<>(rejected));
        assertThat(rounds).isEqualTo(List.of(List.of("l1", "f1"), List.of("l2", "f2"), List.of("l3")));
    }

    @Test
    void aHandlerCoversEveryStepBeforeItAndOnlyItsType() {
        assertThat(ask("a").then(any -> failAfter("b"))
                        .recover(CountersException.class, e -> "saved")
                        .run(rounds::add))
                .isEqualTo("saved");
        assertThatThrownBy(() -> failAfter("a")
                        .recover(OutcomeUnknownException.class, e -> "saved")
                        .run(rounds::add))
                .isSameAs(rejected);
        assertThatThrownBy(() -> ask("a").recover(CountersException.class, e -> "saved")
                        .then(any -> failAfter("b"))
                        .run(rounds::add))
                .isSameAs(rejected);
    }

    private static Plan<String, String> ask(String request) {
        return Plan.after(request, () -> Plan.done(request));
    }

    private Plan<String, String> failAfter(String request) {
        return Plan.after(request, () -> {
            throw rejected;
        });
    }
}
