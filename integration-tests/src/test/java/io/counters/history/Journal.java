package io.counters.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.counters.CountersException;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;

/**
 * One process's history in a text file: a line before each call and a line after it, unbuffered, so that a killed
 * process leaves its open calls as unknown outcomes. Times are {@link System#nanoTime}, which on Linux all processes of
 * a machine share. Thread-safe.
 */
public final class Journal implements Closeable {
    private final OutputStream out;
    private int calls;

    public Journal(Path file) throws IOException {
        out = new FileOutputStream(file.toFile());
    }

    /** Makes and records a call, which gives its result, or nothing if it was refused. */
    public Ending record(Invocation call, Supplier<OptionalLong> body) {
        int id = begin(call);
        try {
            OptionalLong result = body.get();
            return end(id, result.isPresent() ? Ending.OK : Ending.REFUSED, result.orElse(0));
        } catch (CountersException failure) {
            return end(id, Ending.of(failure), 0);
        }
    }

    /** Records that a call is about to be made, and returns the number to give to {@link #end}. */
    public synchronized int begin(Invocation call) {
        write("begin " + System.nanoTime() + " " + call.action() + " " + URLEncoder.encode(call.name(), UTF_8) + " "
                + call.argument() + " " + call.guard() + " " + URLEncoder.encode(call.key(), UTF_8));
        return calls++;
    }

    public synchronized Ending end(int id, Ending ending, long result) {
        write("end " + System.nanoTime() + " " + id + " " + ending + " " + result);
        return ending;
    }

    @Override
    public void close() throws IOException {
        out.close();
    }

    /** Reads a journal, less a last line that was cut short. */
    public static List<Operation> read(Path file) throws IOException {
        String text = Files.readString(file);
        List<Operation> history = new ArrayList<>();
        text.substring(0, text.lastIndexOf('\n') + 1).lines().forEach(line -> {
            String[] fields = line.split(" ", -1);
            long time = Long.parseLong(fields[1]);
            if (fields[0].equals("begin")) {
                var call = new Invocation(
                        Action.valueOf(fields[2]),
                        URLDecoder.decode(fields[3], UTF_8),
                        Long.parseLong(fields[4]),
                        Long.parseLong(fields[5]),
                        URLDecoder.decode(fields[6], UTF_8));
                history.add(Operation.unfinished(call, time));
            } else {
                int id = Integer.parseInt(fields[2]);
                Operation begun = history.get(id);
                history.set(
                        id,
                        new Operation(
                                begun.call(),
                                begun.start(),
                                time,
                                Ending.valueOf(fields[3]),
                                Long.parseLong(fields[4])));
            }
        });
        return history;
    }

    private void write(String line) {
        try {
            out.write((line + "\n").getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
