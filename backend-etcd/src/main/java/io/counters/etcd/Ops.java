package io.counters.etcd;

import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.KeyValue;
import io.etcd.jetcd.op.Cmp;
import io.etcd.jetcd.op.CmpTarget;
import io.etcd.jetcd.op.Op;
import io.etcd.jetcd.options.PutOption;

/** The parts of a transaction. An absent key has revision 0. */
final class Ops {
    private Ops() {}

    static Cmp modifiedAt(ByteSequence key, long revision) {
        return new Cmp(key, Cmp.Op.EQUAL, CmpTarget.modRevision(revision));
    }

    static Cmp createdAt(ByteSequence key, long revision) {
        return new Cmp(key, Cmp.Op.EQUAL, CmpTarget.createRevision(revision));
    }

    static Cmp holds(ByteSequence key, ByteSequence value) {
        return new Cmp(key, Cmp.Op.EQUAL, CmpTarget.value(value));
    }

    static Op put(ByteSequence key, String value) {
        return Op.put(key, Keys.bytes(value), PutOption.DEFAULT);
    }

    static Op deleteIfUnchanged(KeyValue entry) {
        return Op.txn(
                new Cmp[] {modifiedAt(entry.getKey(), entry.getModRevision())},
                new Op[] {Range.of(entry.getKey()).delete()},
                new Op[0]);
    }
}
