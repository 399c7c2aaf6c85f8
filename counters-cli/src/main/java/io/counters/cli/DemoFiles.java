package io.counters.cli;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** The demo's input. */
final class DemoFiles {
    private DemoFiles() {}

    /**
     * Returns the lines of each regular file under the folder, leaving out Git's data and Maven's output. What cannot be
     * read has none.
     */
    static SortedMap<Path, OptionalLong> countDirectly(Path root, Consumer<String> warn) throws IOException {
        SortedMap<Path, OptionalLong> counts = new TreeMap<>();
        Files.walkFileTree(root, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
                boolean generated = folder.endsWith(".git")
                        || (folder.endsWith("target") && Files.exists(folder.resolveSibling("pom.xml")));
                return generated && !folder.equals(root) ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                try {
                    if (attributes.isRegularFile()) {
                        counts.put(file, OptionalLong.of(lines(file)));
                    }
                    return FileVisitResult.CONTINUE;
                } catch (IOException e) {
                    return visitFileFailed(file, e);
                }
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException e) {
                warn.accept("Cannot read " + file + ": " + FileErrors.reason(e));
                if (!file.equals(root)) {
                    counts.put(file, OptionalLong.empty());
                }
                return FileVisitResult.CONTINUE;
            }
        });
        return counts;
    }

    /** Counts line feeds, as {@code wc -l} does. */
    static long lines(Path file) throws IOException {
        long lines = 0;
        byte[] buffer = new byte[1 << 16];
        try (InputStream in = Files.newInputStream(file)) {
            for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
                for (int i = 0; i < length; i++) {
                    if (buffer[i] == '\n') {
                        lines++;
                    }
                }
            }
        }
        return lines;
    }
}
