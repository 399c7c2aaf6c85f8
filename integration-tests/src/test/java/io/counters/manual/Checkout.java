package io.counters.manual;

import io.counters.Hold;
import io.counters.HoldState;
import io.counters.Stock;
import java.time.Duration;

class Checkout {
    /** Each of these may be called again for the same order, and must then do nothing. */
    interface Shop {
        void askForPayment(String order);

        void deliver(String order);

        void refund(String order);

        void review(String order);
    }

    /** Returns false if the seats are gone, or the order is over. */
    static boolean begin(Stock seats, String order, int count, Shop shop) {
        boolean held = seats.hold(order, count, Duration.ofMinutes(10)).state() == HoldState.HELD;
        if (held) {
            shop.askForPayment(order);
        }
        return held;
    }

    /** The payment's callback, which may come late, twice, or to another process. Acknowledge it after this returns. */
    static void onPaid(Stock seats, String order, Shop shop) {
        Hold hold = seats.confirm(order);
        if (hold.state() == HoldState.CONFIRMED) {
            shop.deliver(order);
        } else if (hold.amount() == 0) {
            // The stock no longer knows the hold. It may have been delivered, so ask the shop's own records.
            shop.review(order);
        } else {
            // The hold lapsed or was released first, and the seats may be someone else's by now.
            shop.refund(order);
        }
    }

    /** Returns false if the payment came first, so that the sale stands. */
    static boolean cancel(Stock seats, String order) {
        return seats.release(order).state() != HoldState.CONFIRMED;
    }
}
