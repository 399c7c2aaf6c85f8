package io.counters.simulation;

import java.util.ArrayList;
import java.util.List;

/** An at-least-once queue. A message that is not acknowledged in time comes again, and so may any other. */
final class MessageQueue {
    static final class Message {
        final String task;
        private long visibleFrom;

        private Message(String task) {
            this.task = task;
        }
    }

    private final World world;
    private final Dice dice;
    private final List<Message> unacknowledged = new ArrayList<>();

    MessageQueue(World world) {
        this.world = world;
        dice = world.dice;
    }

    void send(String task) {
        unacknowledged.add(new Message(task));
    }

    boolean isEmpty() {
        return unacknowledged.isEmpty();
    }

    /** Waits for a message, and returns up to this many. Returns none once the queue is empty or the client has gone. */
    List<Message> receive(Node node, int most) {
        List<Message> taken = new ArrayList<>();
        while (taken.size() < most && !isEmpty() && node.isOpen()) {
            long now = world.timeline.now();
            List<Message> visible = unacknowledged.stream()
                    .filter(message -> message.visibleFrom <= now)
                    .toList();
            if (!visible.isEmpty()) {
                Message message = dice.among(visible);
                message.visibleFrom = now + dice.upToMillis(400);
                taken.add(message);
                if (dice.strikes(Fault.MESSAGE_REPEATED)) {
                    send(message.task);
                }
            } else if (taken.isEmpty()) {
                world.timeline.sleep(dice.upToMillis(100));
                node.freezer.hold();
            } else {
                break;
            }
        }
        return taken;
    }

    void acknowledge(Message message) {
        unacknowledged.remove(message);
    }
}
