package io.counters.core.quota;

import io.counters.core.call.Call;
import io.counters.core.write.Draft;
import io.counters.core.write.IfAbsent;
import io.counters.core.write.KeyedAdd;
import io.counters.core.write.Operation;
import io.counters.core.write.Value;
import io.counters.spi.NewCell;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One request, as an operation on the quota's cell. */
record Acquisition(Call call, String key, QuotaPlan plan, long amount, Optional<KeyedAdd> once)
        implements Operation<Acquisition.Verdict> {
    /** How long an idle quota stays, so that a clock that is behind still finds the window that it has used up. */
    private static final Duration LINGER = Duration.ofMinutes(5);

    /** How much further an expiry is moved than it must be, so that few grants move it. */
    private static final Duration SLACK = Duration.ofMinutes(1);

    /** Whether the request is allowed, and the state that it leaves. */
    record Verdict(boolean allowed, Allowance allowance, Value value) {}

    @Override
    public List<String> marks() {
        return once.map(add -> List.of(add.key())).orElse(List.of());
    }

    @Override
    public IfAbsent<Verdict> ifAbsent(Instant now) {
        Allowance unused = Allowance.unused(plan.options(), now);
        Map<String, String> attributes = new HashMap<>(unused.attributes());
        attributes.put(QuotaPlan.ATTRIBUTE, plan.text());
        return new IfAbsent.StartFrom<>(new NewCell(
                key, 0, attributes, now, Optional.of(neededUntil(unused).plus(SLACK))));
    }

    @Override
    public Verdict apply(Draft draft) {
        Allowance before = plan.allowance(call, draft::attribute, draft.now()).writtenAt(draft.knownWrite());
        if (once.isPresent() && once.get().isRepeat(draft, call)) {
            return new Verdict(true, before, draft.value());
        }
        if (amount > plan.options().limit() || !draft.within(Long.MIN_VALUE, before.highestValueFor(amount))) {
            return new Verdict(false, before, draft.value());
        }
        Allowance after = before.take(draft, amount);
        once.ifPresent(add -> add.record(draft));
        Instant needed = neededUntil(after);
        // An expiry only rises, so the one that is known is enough to go by.
        boolean extending = draft.expiresAt().filter(needed::isAfter).isPresent();
        if (extending) {
            draft.expireAt(needed.plus(SLACK));
        }
        // A client whose grants all apply never learns that another has stored its plan, so it repeats its own.
        if (extending || !draft.knownAttribute(QuotaPlan.ATTRIBUTE).equals(plan.text())) {
            draft.setAttribute(QuotaPlan.ATTRIBUTE, plan.text());
        }
        return new Verdict(true, after, draft.value());
    }

    private Instant neededUntil(Allowance allowance) {
        Instant free = allowance.freeBy();
        return once.map(add -> allowance.now().plus(add.retention()))
                .filter(free::isBefore)
                .orElse(free)
                .plus(LINGER);
    }
}
