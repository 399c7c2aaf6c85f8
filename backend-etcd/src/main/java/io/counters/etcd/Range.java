package io.counters.etcd;

import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.op.Op;
import io.etcd.jetcd.options.DeleteOption;
import io.etcd.jetcd.options.GetOption;
import io.etcd.jetcd.options.OptionsUtil;
import org.jspecify.annotations.Nullable;

/** One etcd key, or the keys from {@code start} up to but not including {@code end}. A read returns {@code limit} at most. */
record Range(ByteSequence start, @Nullable ByteSequence end, int limit) {
    /** The most keys that one read returns: more than a cell has, and within gRPC's default of 4 MiB a reply. */
    static final int PAGE = 1_000;

    Range(ByteSequence start, @Nullable ByteSequence end) {
        this(start, end, PAGE);
    }

    static Range of(ByteSequence key) {
        return new Range(key, null);
    }

    static Range under(String prefix) {
        ByteSequence start = Keys.bytes(prefix);
        return new Range(start, OptionsUtil.prefixEndOf(start));
    }

    Range firstKey() {
        return new Range(start, end, 1);
    }

    /** Revision 0 is the present. */
    GetOption at(long revision) {
        GetOption.Builder option = GetOption.builder().withRevision(revision);
        return (end == null ? option : option.withRange(end).withLimit(limit)).build();
    }

    Op get() {
        return Op.get(start, at(0));
    }

    Op delete() {
        return Op.delete(
                start,
                end == null
                        ? DeleteOption.DEFAULT
                        : DeleteOption.builder().withRange(end).build());
    }
}
