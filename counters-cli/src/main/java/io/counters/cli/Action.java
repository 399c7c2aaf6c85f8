package io.counters.cli;

/** A command, with its arguments in its fields. It ends well by returning. */
interface Action {
    void run(Invocation call) throws Exception;
}
