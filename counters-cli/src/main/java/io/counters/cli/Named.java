package io.counters.cli;

import picocli.CommandLine.Parameters;

/** A command on one counter or latch. */
abstract class Named implements Action {
    @Parameters(index = "0", paramLabel = "NAME", description = "Exact. Put -- before a name that starts with -.")
    String name = "";
}
