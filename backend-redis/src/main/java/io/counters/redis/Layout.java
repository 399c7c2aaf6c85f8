package io.counters.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.Condition;
import io.counters.spi.Effect;
import io.counters.spi.Mark;
import io.counters.spi.Outcome;
import io.counters.spi.Snapshot;
import io.counters.spi.StoredFormat;
import io.counters.support.Damage;
import io.counters.support.Watchers;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.util.JedisClusterCRC16;

/**
 * Format 1: the keys, and what the scripts take and return. It does no I/O.
 *
 * <p>Cells fall into 64 groups, and a group's keys share a slot. A cell is one hash, with its receipts, so that a plain
 * add, a fence and a read touch one key and go on while the slot moves. Its marks are a sorted set, and another lists the
 * group's cells. Those are in the order of their bytes, which gives cursors that hold on any node.
 */
record Layout(String prefix) {
    static final String DEFAULT_PREFIX = "counters:";
    static final int GROUPS = 64;

    private static final String NONE = "-";
    private static final String CELL = "cell:";

    Layout {
        if (!prefix.matches("[\\w.:/@-]{1,200}")) {
            throw new IllegalArgumentException(
                    "A prefix of Redis keys, such as shop:, has 1 to 200 letters, digits or any of _ . : / @ -");
        }
    }

    static int group(String key) {
        CRC32 sum = new CRC32();
        sum.update(key.getBytes(UTF_8));
        return (int) (sum.getValue() % GROUPS);
    }

    static int slot(int group) {
        return JedisClusterCRC16.getSlot(Integer.toString(group));
    }

    /** Returns the hash of a cell, which is also the channel of its changes. */
    String cellKey(String key) {
        return inGroup(group(key)) + CELL + key;
    }

    String keyOfCell(String cellKey) {
        return cellKey.substring(cellKey.indexOf(CELL, prefix.length()) + CELL.length());
    }

    String marksKey(String key) {
        return inGroup(group(key)) + "marks:" + key;
    }

    String indexKey(int group) {
        return inGroup(group) + "index";
    }

    /** Only the first braces of a key choose its slot, so those of a name do not. */
    private String inGroup(int group) {
        return prefix + "{" + group + "}:";
    }

    Request create(Cell cell) {
        List<Object> arguments = new ArrayList<>(List.of(cell.key(), "format", StoredFormat.VERSION, "floor", 0));
        Collections.addAll(arguments, "epoch", cell.epoch(), "value", cell.value());
        Collections.addAll(arguments, "created", cell.createdAt().toEpochMilli());
        Collections.addAll(arguments, "updated", cell.updatedAt().toEpochMilli());
        Collections.addAll(arguments, "attributes", StoredFormat.fieldsText(cell.attributes()));
        cell.expiresAt().ifPresent(at -> Collections.addAll(arguments, "expires", at.toEpochMilli()));
        return onCell(Script.CREATE, cell.key(), 3, arguments);
    }

    /** With no epoch, it removes only what is left of a cell that is gone. */
    Request remove(String key, OptionalLong epoch) {
        return onCell(Script.REMOVE, key, 3, List.of(key, text(epoch)));
    }

    Request step(Change change) {
        List<Object> arguments = new ArrayList<>(List.of(
                change.epoch(),
                change.writer(),
                change.sequence(),
                change.time().toEpochMilli()));
        if (change.fence()) {
            return onCell(Script.FENCE, change.key(), 1, arguments);
        }
        Condition condition = change.condition();
        Effect effect = change.effect();
        Collections.addAll(arguments, condition.low(), condition.high(), effect.amount());
        Set<String> guarded = condition.absentMarks();
        if (effect.assigns()
                || effect.expiresAt().isPresent()
                || condition.attributes().size() + effect.attributes().size() + guarded.size() > 0) {
            Collections.addAll(arguments, effect.assigns(), text(effect.expiresAt()));
            arguments.add(StoredFormat.fieldsText(condition.attributes()));
            arguments.add(StoredFormat.fieldsText(effect.attributes()));
            Map<String, List<?>> written = new HashMap<>();
            effect.marks()
                    .forEach(mark -> written.put(
                            mark.name(), List.of(mark.delta(), text(mark.result()), text(mark.expiresAt()))));
            for (String name : guarded) {
                arguments.add(URLEncoder.encode(name, UTF_8));
                arguments.addAll(written.getOrDefault(name, List.of(NONE, NONE, NONE)));
            }
        }
        return onCell(Script.CHANGE, change.key(), guarded.isEmpty() ? 1 : 2, arguments);
    }

    /** A mark is stored as its encoded name, a space and the rest, and no name has a space or the character after it. */
    Request read(String key, Set<String> marks) {
        List<Object> arguments = new ArrayList<>(List.of(1));
        marks.stream()
                .map(name -> URLEncoder.encode(name, UTF_8))
                .forEach(name -> Collections.addAll(arguments, "[" + name + " ", "(" + name + "!"));
        return onCell(Script.READ, key, marks.isEmpty() ? 1 : 2, arguments);
    }

    /** Reads the cell with a page of its marks, from the start or from what {@link #afterMark} gave. */
    Request read(String key, byte[] from, int most) {
        return onCell(Script.READ, key, 2, List.of(most, bound('[', from), "+"));
    }

    /** Returns a place after this mark, even if it is written anew, and before every other. */
    static byte[] afterMark(byte[] stored) {
        int end = 0;
        while (end < stored.length && stored[end] != ' ') {
            end++;
        }
        byte[] place = Arrays.copyOf(stored, end + 1);
        place[end] = '!';
        return place;
    }

    Request countMarks(String key) {
        return new Request(Script.COMMAND.silent, false, group(key), List.of(marksKey(key)), List.of("ZCARD"));
    }

    /** Takes the marks as they are stored, so that one which has been written anew stays. */
    Request removeMarks(String key, List<byte[]> stored) {
        List<Object> arguments = new ArrayList<>(List.of("ZREM"));
        arguments.addAll(stored);
        return new Request(Script.COMMAND.silent, true, group(key), List.of(marksKey(key)), arguments);
    }

    Request listCells(int group, byte[] from, byte[] below, int most) {
        List<?> arguments = List.of("ZRANGE", bound('[', from), bound('(', below), "BYLEX", "LIMIT", 0, most);
        return new Request(Script.COMMAND.silent, false, group, List.of(indexKey(group)), arguments);
    }

    /** A script is given only the keys that it needs: while a slot moves, all of them must be on one node. */
    private Request onCell(Script script, String key, int keys, List<?> arguments) {
        int group = group(key);
        List<String> names = keys == 1
                ? List.of(cellKey(key))
                : List.of(cellKey(key), marksKey(key), indexKey(group)).subList(0, keys);
        boolean writes = script != Script.READ;
        Script.Text text = writes && Watchers.isAnnounced(key) ? script.announcing : script.silent;
        return new Request(text, writes, group, names, arguments);
    }

    Outcome outcome(String key, @Nullable Object reply) {
        if (!(reply instanceof List<?> parts)) {
            return new Outcome.Applied(Replies.number(reply));
        }
        return switch (Replies.text(parts.get(0))) {
            case "gone" -> new Outcome.Gone();
            case "voided" -> new Outcome.Voided();
            case "forgotten" -> new Outcome.Forgotten(Replies.number(parts.get(1)));
            default -> new Outcome.Refused(snapshot(key, parts.get(1)).orElseThrow());
        };
    }

    Optional<Snapshot> snapshot(String key, @Nullable Object reply) {
        Map<String, Mark> marks = new HashMap<>();
        storedMarks(reply).stream().map(stored -> mark(key, stored)).forEach(mark -> marks.put(mark.name(), mark));
        return cell(key, reply).map(cell -> new Snapshot(cell, marks));
    }

    Optional<Cell> cell(String key, @Nullable Object reply) {
        return Optional.ofNullable(reply)
                .map(found -> Replies.list(Replies.list(found).get(0)))
                .map(parts -> decode(
                        () -> cellKey(key),
                        () -> new Cell(
                                key,
                                Replies.number(parts.get(0)),
                                Replies.number(parts.get(1)),
                                StoredFormat.parseFields(Replies.text(parts.get(5))),
                                Instant.ofEpochMilli(Replies.number(parts.get(2))),
                                Instant.ofEpochMilli(Replies.number(parts.get(3))),
                                expiry(parts.get(4) == null ? NONE : Replies.text(parts.get(4))))));
    }

    static List<byte[]> storedMarks(@Nullable Object reply) {
        return reply == null
                ? List.of()
                : Replies.list(Replies.list(reply).get(1)).stream()
                        .map(byte[].class::cast)
                        .toList();
    }

    Mark mark(String key, byte[] stored) {
        return decode(() -> marksKey(key), () -> {
            String[] words = Replies.text(stored).split(" ", 4);
            OptionalLong result =
                    words[2].equals(NONE) ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(words[2]));
            return new Mark(URLDecoder.decode(words[0], UTF_8), Long.parseLong(words[1]), result, expiry(words[3]));
        });
    }

    private static <T> T decode(Supplier<String> redisKey, Supplier<T> decoder) {
        return Damage.named(() -> "the key " + Damage.quoted(redisKey.get()), decoder);
    }

    private static Optional<Instant> expiry(String text) {
        return text.equals(NONE) ? Optional.empty() : Optional.of(Instant.ofEpochMilli(Long.parseLong(text)));
    }

    private static String text(Optional<Instant> time) {
        return time.map(at -> Long.toString(at.toEpochMilli())).orElse(NONE);
    }

    private static String text(OptionalLong number) {
        return number.isPresent() ? Long.toString(number.getAsLong()) : NONE;
    }

    private static byte[] bound(char kind, byte[] place) {
        byte[] bound = new byte[place.length + 1];
        bound[0] = (byte) kind;
        System.arraycopy(place, 0, bound, 1, place.length);
        return bound;
    }
}
