package io.counters.core.quota;

import io.counters.QuotaDecision;
import java.time.Duration;
import java.util.Optional;

/** The answer to one request. */
record Decision(boolean allowed, long remaining, Optional<Duration> retryAfter) implements QuotaDecision {}
