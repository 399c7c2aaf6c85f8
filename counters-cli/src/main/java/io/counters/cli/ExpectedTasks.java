package io.counters.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * A person's list of tasks, one a line. A task's name is exact and may have spaces around it, but spaces around a line
 * are more often stray, so a line matches a task both as it stands and without them.
 */
final class ExpectedTasks {
    private static final int MAX_TASK_BYTES = 256;
    private static final int MAX_MEBIBYTES = 64;

    private final Set<String> lines = new LinkedHashSet<>();
    private final Set<String> trimmed = new HashSet<>();
    private final Set<String> finished = new HashSet<>();

    private ExpectedTasks() {}

    static ExpectedTasks read(String file, InputStream standardInput) throws IOException {
        String source = file.equals("-") ? "standard input" : file;
        ExpectedTasks tasks = new ExpectedTasks();
        try (InputStream in = file.equals("-") ? standardInput : new FileInputStream(file)) {
            byte[] bytes = in.readNBytes((MAX_MEBIBYTES << 20) + 1);
            if (bytes.length > MAX_MEBIBYTES << 20) {
                throw new Failure(
                        Exit.USAGE, "The tasks in " + source + " pass " + MAX_MEBIBYTES + " MiB; split the list");
            }
            BufferedReader reader =
                    new BufferedReader(new InputStreamReader(new ByteArrayInputStream(bytes), UTF_8.newDecoder()));
            long number = 1;
            for (String line = reader.readLine(); line != null; line = reader.readLine(), number++) {
                // A byte order mark can start any line, once files have been joined.
                tasks.add(line.startsWith("\uFEFF") ? line.substring(1) : line, "Line " + number + " of " + source);
            }
        } catch (FileNotFoundException e) {
            throw new Failure(Exit.USAGE, "Cannot read " + e.getMessage());
        } catch (CharacterCodingException e) {
            throw new Failure(Exit.USAGE, "The tasks in " + source + " are not UTF-8 text; save them as UTF-8");
        }
        if (tasks.lines.isEmpty()) {
            throw new Failure(Exit.USAGE, "There are no tasks in " + source + "; list the expected ones, one a line");
        }
        return tasks;
    }

    private void add(String line, String where) {
        String task = line.strip();
        if (line.indexOf('\0') >= 0) {
            throw new Failure(Exit.USAGE, where + " has a NUL, as UTF-16 has; save the tasks as UTF-8");
        }
        if (task.getBytes(UTF_8).length > MAX_TASK_BYTES) {
            throw new Failure(Exit.USAGE, where + " is longer than a task's " + MAX_TASK_BYTES + " bytes");
        }
        if (!task.isEmpty()) {
            lines.add(line);
            trimmed.add(task);
        }
    }

    /** Records that the task is finished, and returns whether it was expected. */
    boolean tickOff(String task) {
        boolean expected = lines.contains(task) || trimmed.contains(task);
        if (expected) {
            finished.add(task);
        }
        return expected;
    }

    /** Returns the tasks that are not ticked off, in the list's order. */
    Set<String> remaining() {
        Set<String> remaining = new LinkedHashSet<>();
        for (String line : lines) {
            if (!finished.contains(line) && !finished.contains(line.strip())) {
                remaining.add(line.strip());
            }
        }
        return remaining;
    }
}
