package io.counters.core.write;

import io.counters.core.call.Call;
import io.counters.core.text.Text;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;

/** An add that counts once per idempotency key, which it records as a mark. */
public record KeyedAdd(String key, long delta, Duration retention) {
    public KeyedAdd {
        Text.key(key);
    }

    /** Returns whether an add with this key was made before, which must have added the same. */
    public boolean isRepeat(Draft draft, Call call) {
        return isRepeat(draft.markedDelta(key), call);
    }

    /** As {@link #isRepeat(Draft, Call)}, given the delta of the key's unexpired mark. */
    public boolean isRepeat(OptionalLong earlier, Call call) {
        if (earlier.isPresent() && earlier.getAsLong() != delta) {
            throw new IllegalArgumentException(call.describe("the idempotency key " + Text.quoted(key)
                    + " was used with the amount " + earlier.getAsLong() + ", not " + delta
                    + "; give each request its own key"));
        }
        return earlier.isPresent();
    }

    public void record(Draft draft) {
        draft.putMark(key, delta, Optional.of(draft.now().plus(retention)));
    }

    /** As {@link #record}, with the draft's value for a repeat to return. */
    public void recordWithResult(Draft draft) {
        draft.putMarkWithResult(key, delta, Optional.of(draft.now().plus(retention)));
    }
}
