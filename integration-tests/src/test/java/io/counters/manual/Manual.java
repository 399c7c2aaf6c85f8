package io.counters.manual;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The README and the pages under docs. */
public final class Manual {
    static final Path ROOT = Path.of("..");

    private Manual() {}

    static List<String> pages() throws IOException {
        try (Stream<Path> docs = Files.walk(ROOT.resolve("docs"))) {
            Stream<String> names = docs.map(file -> ROOT.relativize(file).toString());
            return Stream.concat(Stream.of("README.md"), names.filter(name -> name.endsWith(".md")))
                    .sorted()
                    .toList();
        }
    }

    /** Returns a class of this package as a page would show it, with no imports. */
    static String example(String className) throws IOException {
        String source = Files.readString(Path.of("src/test/java/io/counters/manual", className + ".java"));
        return source.substring(source.indexOf("class "));
    }

    /** Returns the page's code blocks in this language. */
    public static List<String> blocks(String page, String language) throws IOException {
        return Pattern.compile("(?ms)^```" + language + "\n(.*?)^```$")
                .matcher(Files.readString(ROOT.resolve(page)))
                .results()
                .map(block -> block.group(1))
                .toList();
    }
}
