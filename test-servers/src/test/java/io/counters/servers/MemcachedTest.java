package io.counters.servers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.ConnectException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

class MemcachedTest {
    @Test
    void itComesBackEmptyOnTheSamePort() {
        try (var memcached = Memcached.start()) {
            assertThat(memcached.command("set key 0 0 1\r\nx")).isEqualTo("STORED");

            memcached.kill();
            assertThatThrownBy(() -> memcached.command("get key")).hasCauseInstanceOf(ConnectException.class);
            memcached.restart();

            assertThat(memcached.command("get key")).isEqualTo("END");
        }
    }

    @Test
    void aFrozenServerAnswersOnceThawed() {
        try (var memcached = Memcached.start()) {
            memcached.freeze();
            var reply = CompletableFuture.supplyAsync(() -> memcached.command("get key"));
            assertThatThrownBy(() -> reply.get(200, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);

            memcached.thaw();

            assertThat(reply.join()).isEqualTo("END");
        }
    }
}
