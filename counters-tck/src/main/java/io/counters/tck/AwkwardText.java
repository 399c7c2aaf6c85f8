package io.counters.tck;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.stream.Stream;

/** Texts that a careless encoding cuts short, mixes up or takes for syntax. */
final class AwkwardText {
    /** All distinct, and none blank. Several are prefixes, escapes or normal forms of others. */
    static final List<String> SAMPLES = List.of(
            "a",
            "A",
            "a ",
            " a",
            "ab",
            "a/",
            "a/b",
            "a//b",
            "a%2Fb",
            "a%",
            "a_",
            "a#b",
            "a:b",
            "a|b",
            "a\\",
            "a\\0",
            "a\0",
            "a\0b",
            "a\0\0",
            "a%00",
            "a\1",
            "a\r\n",
            "a&b=c+d",
            "a'\";--",
            "a*?[",
            "../a",
            "__a__",
            "0",
            "00",
            "\u00e9",
            "e\u0301",
            "a\u00ff",
            "a\uffff",
            "a\ud83d\ude00",
            "a\udbff\udfff");

    private AwkwardText() {}

    /** Returns a text of exactly this many bytes of UTF-8, made of the unit as far as it fits. */
    static String ofBytes(int bytes, String unit) {
        int size = unit.getBytes(UTF_8).length;
        return unit.repeat(bytes / size) + "x".repeat(bytes % size);
    }

    /** Returns the samples, and texts at the limit that grow when escaped or differ only in their last byte. */
    static List<String> upTo(int bytes) {
        Stream<String> longest = Stream.of(
                ofBytes(bytes, "\ud83d\ude00"),
                ofBytes(bytes, "%"),
                ofBytes(bytes - 1, "\0") + "1",
                ofBytes(bytes - 1, "/") + "1",
                ofBytes(bytes - 1, "/") + "2");
        return Stream.concat(SAMPLES.stream(), longest).toList();
    }
}
