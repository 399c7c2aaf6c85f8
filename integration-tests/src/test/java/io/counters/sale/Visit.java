package io.counters.sale;

import io.counters.Hold;
import io.counters.HoldState;
import io.counters.Stock;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;

/** What a buyer of one seat does on one visit. Each can be done again from its start. */
enum Visit {
    PAY,
    EXTEND_AND_PAY,
    /** The payment races the lapse, and either may win. */
    PAY_AT_THE_LAST_MOMENT,
    PAY_TOO_LATE,
    CANCEL,
    WALK_AWAY,
    /** A buyer who was refused tries again after a while. */
    COME_BACK,
    /** Once the sale is over. */
    ASK_AGAIN;

    private static final Duration BRIEF = Duration.ofSeconds(8);
    private static final Duration AMPLE = Duration.ofMinutes(1);
    private static final Duration WHILE = Duration.ofMillis(500);
    private static final Duration MOMENT = Duration.ofMillis(10);

    String by(String buyer) {
        return name() + " " + buyer;
    }

    /** Makes the buyer's calls, and passes on every answer. */
    void make(Stock seats, String buyer, Consumer<Hold> told) throws InterruptedException {
        if (this == COME_BACK) {
            Thread.sleep(WHILE.toMillis());
        }
        Hold hold = seats.hold(buyer, 1, this == PAY || this == COME_BACK ? AMPLE : BRIEF);
        told.accept(hold);
        if (this == ASK_AGAIN && hold.state() != HoldState.REFUSED) {
            told.accept(seats.release(buyer));
            told.accept(seats.confirm(buyer));
            told.accept(seats.lookUp(buyer));
        } else if (hold.state() == HoldState.HELD) {
            goOn(seats, buyer, hold.lapsesAt().orElseThrow(), told);
        }
    }

    private void goOn(Stock seats, String buyer, Instant lapse, Consumer<Hold> told) throws InterruptedException {
        switch (this) {
            case EXTEND_AND_PAY -> told.accept(seats.extend(buyer, AMPLE));
            case PAY_AT_THE_LAST_MOMENT -> sleepUntil(lapse.minus(MOMENT));
            case PAY_TOO_LATE -> sleepUntil(lapse.plus(WHILE));
            default -> {}
        }
        if (this != WALK_AWAY) {
            told.accept(this == CANCEL ? seats.release(buyer) : seats.confirm(buyer));
        }
    }

    private static void sleepUntil(Instant time) throws InterruptedException {
        Thread.sleep(Math.max(0, Duration.between(Instant.now(), time).toMillis()));
    }
}
