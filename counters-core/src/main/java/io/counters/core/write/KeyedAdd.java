package io.counters.core.write;

import io.counters.core.call.Call;
import io.counters.core.call.Text;
import io.counters.spi.Mark;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;

/** An add that counts once per idempotency key, which it records as a mark. */
public record KeyedAdd(String key, long delta, Duration retention) {
    public KeyedAdd {
        Text.key(key);
    }

    /** Returns the mark of an earlier add with this key, if there is one and it added the same. */
    public Optional<Mark> earlier(Draft draft, Call call) {
        Optional<Mark> mark = draft.mark(key);
        if (mark.isPresent() && mark.get().delta() != delta) {
            throw new IllegalArgumentException(call.describe("the idempotency key " + Text.quoted(key)
                    + " was used to add " + mark.get().delta() + ", not " + delta + "; give each add its own key"));
        }
        return mark;
    }

    public void record(Draft draft, OptionalLong result) {
        draft.putMark(new Mark(key, delta, result, Optional.of(draft.now().plus(retention))));
    }
}
