package io.counters.processes;

/** What a worker gave to {@link Tasks#report}. */
public record Report(Worker worker, String event, String text) {
    public boolean is(Enum<?> kind) {
        return event.equals(kind.name());
    }
}
