package io.counters.soak;

import io.counters.soak.Findings.Count;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Gathers one store's findings, and writes each to a file as it comes, so that they outlast any failure. Thread-safe. */
final class Notes implements AutoCloseable {
    /** What the calls that begin now are counted for. */
    enum Phase {
        OFF,
        ON,
        UNMEASURED
    }

    private final String store;
    private final long began = System.nanoTime();
    private final PrintWriter file;
    private final List<Count> counts = new ArrayList<>();
    private final List<Long> microsOff = new ArrayList<>();
    private final List<Long> microsOn = new ArrayList<>();
    private final List<String> losses = new ArrayList<>();
    private final List<String> errors = new ArrayList<>();
    private int kills;
    private long checks;
    private long written;

    Notes(String store, Path folder) throws IOException {
        this.store = store;
        file = new PrintWriter(Files.newBufferedWriter(folder.resolve(store + ".tsv")));
    }

    synchronized void call(Phase phase, String kind, long micros) {
        if (phase != Phase.UNMEASURED) {
            (phase == Phase.ON ? microsOn : microsOff).add(micros);
        }
        line("call", phase + "\t" + kind + "\t" + micros);
    }

    synchronized void wrote(int records) {
        written += records;
    }

    synchronized void counted(long stored) {
        counts.add(new Count(written, stored));
        event("count", written + "\t" + stored);
    }

    synchronized void killed(String cleaner) {
        kills++;
        event("kill", cleaner);
    }

    /** Notes an answer about live data. */
    synchronized void check(String what, Object expected, Object found) {
        checks++;
        if (!expected.equals(found)) {
            String loss = what + " gave " + found + ", not " + expected;
            losses.add(loss);
            event("loss", loss);
        }
    }

    synchronized void error(String what, Object cause) {
        String error = (what + ": " + cause).replaceAll("\\s+", " ");
        errors.add(error);
        event("error", error);
    }

    synchronized void event(String kind, String text) {
        line(kind, text);
        file.flush();
    }

    private void line(String kind, String text) {
        file.printf(Locale.US, "%.3f\t%s\t%s\n", (System.nanoTime() - began) / 1e9, kind, text);
    }

    synchronized Findings findings() {
        return new Findings(
                store,
                List.copyOf(counts),
                List.copyOf(microsOff),
                List.copyOf(microsOn),
                kills,
                checks,
                List.copyOf(losses),
                List.copyOf(errors));
    }

    @Override
    public synchronized void close() {
        file.close();
    }
}
