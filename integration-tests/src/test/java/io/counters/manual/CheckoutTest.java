package io.counters.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.Counters;
import io.counters.Stock;
import io.counters.StockOptions;
import io.counters.core.DistributedCounters;
import io.counters.tck.FaultyStore;
import io.counters.tck.SettableClock;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class CheckoutTest implements Checkout.Shop {
    private final SettableClock clock = SettableClock.startingNow();
    private final List<String> events = new ArrayList<>();

    @AutoClose
    private final Counters counters = DistributedCounters.builder()
            .store(FaultyStore.inMemory())
            .clock(clock)
            .build();

    private final Stock seats = counters.stock("seats", StockOptions.defaults().withInitialAmount(2));

    @Override
    public void askForPayment(String order) {
        events.add("ask " + order);
    }

    @Override
    public void deliver(String order) {
        events.add("deliver " + order);
    }

    @Override
    public void refund(String order) {
        events.add("refund " + order);
    }

    @Override
    public void review(String order) {
        events.add("review " + order);
    }

    @Test
    void theManualShowsTheCodeThatRunsHere() throws IOException {
        assertThat(Manual.blocks("docs/stock.md", "java")).contains(Manual.example("Checkout"));
    }

    @Test
    void aLatePaymentIsRefundedAndItsSeatsGoToTheNextBuyer() {
        assertThat(Checkout.begin(seats, "late", 2, this)).isTrue();
        assertThat(Checkout.begin(seats, "next", 2, this)).isFalse();
        clock.advance(Duration.ofMinutes(11));
        assertThat(Checkout.begin(seats, "next", 2, this)).isTrue();

        Checkout.onPaid(seats, "late", this);
        Checkout.onPaid(seats, "next", this);
        clock.advance(Duration.ofHours(1));
        Checkout.onPaid(seats, "next", this);

        assertThat(Checkout.cancel(seats, "next")).isFalse();
        assertThat(events).containsExactly("ask late", "ask next", "refund late", "deliver next", "deliver next");
        assertThat(seats.level().confirmed()).isEqualTo(2);
    }

    @Test
    void aDeliveredOrderThatIsForgottenIsNotRefunded() {
        Checkout.begin(seats, "order", 2, this);
        Checkout.onPaid(seats, "order", this);
        clock.advance(Duration.ofDays(3));

        Checkout.onPaid(seats, "order", this);
        Checkout.cancel(seats, "order");
        Checkout.onPaid(seats, "order", this);

        assertThat(events).containsExactly("ask order", "deliver order", "review order", "review order");
    }

    @Test
    void anOrderWhoseCancellationOvertakesItTakesNothing() {
        assertThat(Checkout.cancel(seats, "order")).isTrue();

        assertThat(Checkout.begin(seats, "order", 2, this)).isFalse();

        assertThat(events).isEmpty();
        assertThat(seats.level().available()).isEqualTo(2);
    }
}
