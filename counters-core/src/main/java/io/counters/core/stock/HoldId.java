package io.counters.core.stock;

import java.util.ArrayList;
import java.util.List;

/**
 * The names of a hold's marks. A change holds only so many, and stores charge for each that it looks for, so a call
 * leaves the extensions out until it has reason to expect one.
 *
 * @param extensions how many of the extensions' marks the call declares: all or none
 */
record HoldId(String text, int extensions) {
    static final int MOST_EXTENSIONS = 8;

    HoldId withExtensions() {
        return new HoldId(text, MOST_EXTENSIONS);
    }

    /** Returns the mark of the hold itself for 0, and otherwise that of an extension. */
    String hold(int slot) {
        return "hold" + slot + ":" + text;
    }

    String ending() {
        return "end:" + text;
    }

    /** Returns the mark that says only that there are extensions. */
    String extended() {
        return "extended:" + text;
    }

    List<String> marks() {
        List<String> marks = new ArrayList<>(List.of(ending(), extended()));
        for (int slot = 0; slot <= extensions; slot++) {
            marks.add(hold(slot));
        }
        return marks;
    }
}
