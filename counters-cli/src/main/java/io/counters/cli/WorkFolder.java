package io.counters.cli;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * A hidden folder for one run's SQLite file. The run holds a lock in it, by which the next run tells what a killed one
 * left, and removes that.
 */
final class WorkFolder implements AutoCloseable {
    private static final String PREFIX = ".counters-unfinished-";
    private static final String DATABASE = "unfinished.db";
    private static final String LOCK = "lock";

    private final Path folder;
    private final FileChannel lock;

    private WorkFolder(Path folder) throws IOException {
        this.folder = folder;
        // For Ctrl-C. The JVM deletes in the reverse order.
        folder.toFile().deleteOnExit();
        filesOf(folder).forEach(file -> file.toFile().deleteOnExit());
        this.lock = FileChannel.open(folder.resolve(LOCK), CREATE_NEW, WRITE);
    }

    static WorkFolder in(Path parent) throws IOException {
        WorkFolder work = new WorkFolder(Files.createTempDirectory(parent, PREFIX));
        try {
            var unused = work.lock.lock();
            work.removeAbandoned(parent);
            return work;
        } catch (IOException e) {
            work.close();
            throw e;
        }
    }

    Path database() {
        return folder.resolve(DATABASE);
    }

    private void removeAbandoned(Path parent) throws IOException {
        try (DirectoryStream<Path> all = Files.newDirectoryStream(parent, PREFIX + "*")) {
            for (Path other : all) {
                if (!other.equals(folder) && isAbandoned(other)) {
                    remove(other);
                }
            }
        }
    }

    private boolean isAbandoned(Path other) {
        try {
            if (!Files.isDirectory(other, NOFOLLOW_LINKS)
                    || !Files.getOwner(other).equals(Files.getOwner(folder))) {
                return false;
            }
            try (FileChannel theirs = FileChannel.open(other.resolve(LOCK), WRITE)) {
                return theirs.tryLock() != null;
            }
        } catch (IOException | OverlappingFileLockException e) {
            // Its run is just starting or ending.
            return false;
        }
    }

    /** What cannot be deleted is left for the next run: this one's outcome does not depend on it. */
    private static void remove(Path folder) {
        filesOf(folder).forEach(file -> file.toFile().delete());
        folder.toFile().delete();
    }

    private static List<Path> filesOf(Path folder) {
        return Stream.concat(StoreFile.SUFFIXES.stream().map(DATABASE::concat), Stream.of(LOCK))
                .map(folder::resolve)
                .toList();
    }

    @Override
    public void close() throws IOException {
        try (lock) {
            remove(folder);
        }
    }
}
