package io.counters.history;

/** The sequential meaning of an atomic long. */
final class Register {
    private Register() {}

    /** Whether the operation could have ended as it did on this value. An unknown one is taken to apply. */
    static boolean fits(Operation operation, long value) {
        Invocation call = operation.call();
        if (accepts(call, value) == (operation.ending() == Ending.REFUSED)) {
            return false;
        }
        return !operation.ok()
                || switch (call.action()) {
                    case GET, GET_AND_SET -> operation.result() == value;
                    case ADD -> operation.result() == value + call.argument();
                    default -> true;
                };
    }

    static boolean onlyReads(Operation operation) {
        return operation.is(Action.GET) || operation.ending() == Ending.REFUSED;
    }

    static long after(Operation operation, long value) {
        if (onlyReads(operation)) {
            return value;
        }
        return operation.call().argument() + (operation.is(Action.ADD) ? value : 0);
    }

    private static boolean accepts(Invocation call, long value) {
        long sum = value + call.argument();
        return switch (call.action()) {
            case COMPARE_AND_SET -> value == call.guard();
            case ADD -> call.argument() < 0 ? sum < value && sum >= call.guard() : sum >= value && sum <= call.guard();
            default -> true;
        };
    }
}
