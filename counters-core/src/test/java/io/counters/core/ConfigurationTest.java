package io.counters.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.Counters;
import io.counters.spi.StoreUri;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigurationTest {
    private final Settings settings = new Settings();

    private DistributedCounters.Builder from(Map<String, String> variables) {
        DistributedCounters.Builder builder = new DistributedCounters.Builder(settings);
        Environment.configure(builder, variables);
        return builder;
    }

    private static StoreUri opened(DistributedCounters.Builder builder) {
        builder.build().close();
        return RecordingProvider.LAST.get();
    }

    @ParameterizedTest
    @ValueSource(strings = {"memory:typed", " MEMORY:typed\r\n", "Memory://typed/", "memory: typed ?"})
    void aUriWorksAsPeopleTypeIt(String uri) {
        try (Counters typed = DistributedCounters.open(uri);
                Counters clean = DistributedCounters.open("memory:typed")) {
            assertThat(typed.atomicLong(uri).add(7)).isEqualTo(7);
            assertThat(clean.atomicLong(uri).get()).isEqualTo(7);
        }
    }

    @ParameterizedTest
    @CsvSource({"true, true", "' TRUE ', true", "on, true", "1, true", "False, false", "off, false"})
    void failingFastIsSwitchedAsPeopleTypeIt(String text, boolean on) {
        settings.failFast = !on;
        from(Map.of("COUNTERS_FAIL_FAST", text));
        assertThat(settings.failFast).isEqualTo(on);
    }

    @Test
    void aSwitchThatIsNeitherOnNorOffIsNamed() {
        assertThatThrownBy(() -> from(Map.of("COUNTERS_FAIL_FAST", "maybe")))
                .hasMessageContainingAll("COUNTERS_FAIL_FAST", "true or false");
    }

    @ParameterizedTest
    @CsvSource({"200ms, 200", "' 10 M ', 600000", "7d, 604800000", "off,", "' OFF ',", "false,"})
    void theCleanUpIntervalIsADurationOrOff(String text, Long millis) {
        settings.cleanUpInterval = Optional.of(Duration.ofSeconds(1));
        from(Map.of("COUNTERS_CLEAN_UP_EVERY", text));
        assertThat(settings.cleanUpInterval.map(Duration::toMillis)).isEqualTo(Optional.ofNullable(millis));
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "99ms", "31d", "never", "-1m"})
    void anyOtherCleanUpIntervalNamesItsVariableAndTheWayToHaveNone(String text) {
        assertThatThrownBy(() -> from(Map.of("COUNTERS_CLEAN_UP_EVERY", text)))
                .hasMessageStartingWith("COUNTERS_CLEAN_UP_EVERY: ")
                .hasMessageEndingWith(" off");
    }

    @Test
    void theEnvironmentSwitchesSharedCleanUpBothWays() {
        from(Map.of("COUNTERS_CLEAN_UP_SHARED", " True"));
        assertThat(settings.cleanUpShared).isTrue();
        from(Map.of("COUNTERS_CLEAN_UP_SHARED", "off"));
        assertThat(settings.cleanUpShared).isFalse();
    }

    @Test
    void aMemoryStoreWithNoNameIsPrivate() {
        try (Counters one = DistributedCounters.open("memory:");
                Counters other = DistributedCounters.open("memory:")) {
            one.atomicLong("n").increment();
            assertThat(other.atomicLong("n").get()).isZero();
        }
    }

    @Test
    void aMissingBackendNamesTheProvidersFoundAndTheDependency() {
        assertThatThrownBy(() -> DistributedCounters.open("etcd://127.0.0.1"))
                .hasMessageContainingAll("found memory, recording", "io.counters:backend-etcd", "META-INF/services");
        assertThatThrownBy(() -> DistributedCounters.open("etc://127.0.0.1"))
                .hasMessageContainingAll("\"etc\"", "spelling", "etcd");
        assertThatThrownBy(() -> DistributedCounters.builder()
                        .uri("memory:")
                        .cache("memcached://127.0.0.1")
                        .build())
                .hasMessageContaining("io.counters:cache-memcached");
    }

    @Test
    void thereIsNoFallBackToMemory() {
        assertThatThrownBy(() -> from(Map.of("COUNTERS_URI", " ")).build())
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("COUNTERS_URI");
    }

    @Test
    void theEnvironmentAloneConfiguresAClient() {
        StoreUri uri = opened(from(Map.of(
                "COUNTERS_URI", "recording://host?user=old",
                "COUNTERS_NAMESPACE", " shop\n",
                "COUNTERS_SITE", "eu-west ",
                "COUNTERS_USER", "ann ",
                "COUNTERS_PASSWORD", " p&ss%",
                "COUNTERS_TLS_CA", "/etc/ca.pem")));
        assertThat(settings.namespace).isEqualTo("shop");
        assertThat(settings.site).contains("eu-west");
        assertThat(uri.option("user")).contains("ann");
        assertThat(uri.option("password")).contains(" p&ss%");
        assertThat(uri.option("tls-ca")).contains("/etc/ca.pem");
    }

    @ParameterizedTest
    @CsvSource({
        "500ms,500",
        "20 Seconds,20000",
        "10mins,600000",
        "1 hour,3600000",
        "0.25 days,21600000",
        "' 10 S ',10000",
        "1.5s,1500",
        "1.5ms,2",
        "2m,120000",
        "2 min,120000",
        "1h,3600000",
        "0.5d,43200000",
        "10,10000"
    })
    void aTimeoutIsANumberAndAUnit(String text, long millis) {
        from(Map.of("COUNTERS_TIMEOUT", text));
        assertThat(settings.timeout).isEqualTo(Duration.ofMillis(millis));
    }

    @ParameterizedTest
    @ValueSource(strings = {"soon", "0s", "-1s", "1,5s", "1h30m", "2d", "999999999d"})
    void anyOtherTimeoutNamesItsVariable(String text) {
        assertThatThrownBy(() -> from(Map.of("COUNTERS_TIMEOUT", text))).hasMessageStartingWith("COUNTERS_TIMEOUT: ");
    }

    @Test
    void anUnknownOptionIsAnErrorWhereverItComesFrom() {
        assertThatThrownBy(() -> DistributedCounters.open("recording://host?tsl-ca=x"))
                .hasMessageContainingAll("tsl-ca", "tls-ca");
        assertThatThrownBy(() -> DistributedCounters.builder()
                        .uri("memory:")
                        .option("user", "x")
                        .build())
                .hasMessageContainingAll("user", "takes none");
        assertThatThrownBy(() -> from(Map.of("COUNTERS_URI", "memory:", "COUNTERS_NAMESPCE", "x"))
                        .build())
                .hasMessageContaining("namespce");
    }

    @Test
    void theVariablesThatKubernetesAddsAreNotOptions() {
        StoreUri uri = opened(from(Map.of(
                "COUNTERS_URI", "recording://host",
                "COUNTERS_SERVICE_HOST", "127.0.0.1",
                "COUNTERS_PORT", "tcp://127.0.0.1:80",
                "COUNTERS_ETCD_PORT_2379_TCP_ADDR", "127.0.0.1")));
        assertThat(uri.optionNames()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"s3 cret", "s3 cret\n", "s3 cret\r\n\r\n"})
    void aPasswordFileMayBeSavedByAnyEditor(String content, @TempDir Path dir) throws IOException {
        Path file = Files.writeString(dir.resolve("password"), content);
        StoreUri uri =
                opened(from(Map.of("COUNTERS_URI", "recording://host", "COUNTERS_PASSWORD_FILE", file.toString())));
        assertThat(uri.option("password")).contains("s3 cret");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a#b", "a@b", "@a:b@", "a&b=c", "a+b"})
    void aRawPasswordWorksWhereItCannotBeMisread(String password) {
        StoreUri uri = opened(from(Map.of("COUNTERS_URI", "recording://ann:" + password + "@host:1")));
        assertThat(uri.option("password")).contains(password);
        assertThat(uri.authority()).isEqualTo("host:1");
    }

    @Test
    void anAtSignAfterTheHostIsNotTakenForALogin() {
        StoreUri uri = opened(from(Map.of("COUNTERS_URI", "recording://host:1/a@b?user=ann@corp&password=a/b?c@d")));
        assertThat(uri.authority()).isEqualTo("host:1");
        assertThat(uri.path()).isEqualTo("/a@b");
        assertThat(uri.option("user")).contains("ann@corp");
        assertThat(uri.option("password")).contains("a/b?c@d");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "etcd://ann:hunter/2222@127.0.0.1",
                "etcd://ann:2222/hunter@127.0.0.1",
                "etcd://ann:2222@hunter/hunter@127.0.0.1",
                "etcd://ann:hunter?2222@127.0.0.1",
                "recording://ann:hunter/2222?hunter=2222@host",
                "aerospike://ann:2222/hunter@127.0.0.1",
                "recording://ann:2222?hunter=2222@host",
                "recording://ann:2222/hunter@host?hunter=1"
            })
    void aPasswordThatCutsTheUriShortIsNamedAsTheCause(String uri) {
        assertThatThrownBy(() -> DistributedCounters.open(uri))
                .isInstanceOf(IllegalArgumentException.class)
                .hasNoCause()
                .hasMessageContainingAll("password", "%2F", "%3F")
                .hasMessageNotContainingAny("hunter", "2222");
    }

    @Test
    void aJdbcUrlOfSqliteAsksForThatBackend() {
        assertThatThrownBy(() -> DistributedCounters.open("jdbc:sqlite:x.db"))
                .hasMessageContaining("io.counters:backend-sqlite");
    }

    @ParameterizedTest
    @ValueSource(strings = {"redis://127.0.0.1:1", "rediss://127.0.0.1:1"})
    void aUriOfRedisAsksForThatBackend(String uri) {
        assertThatThrownBy(() -> DistributedCounters.open(uri)).hasMessageContaining("io.counters:backend-redis");
    }

    @Test
    void aMissingOrRivalPasswordFileIsNamed() {
        assertThatThrownBy(() -> DistributedCounters.open("recording://host?password-file=absent.txt"))
                .hasMessageContaining("absent.txt");
        assertThatThrownBy(() -> DistributedCounters.open("recording://host?password-file=a&password=b"))
                .hasMessageContaining("keep one");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "recording://host?password=a&hunter2=b",
                "recording://host?password=a&hunter2",
                "recording://host?password=%hunter2",
                "recording://host?pasword=hunter2",
                "recording://ann:hunter2@host?password=hunter2",
                "recording://ann:x?hunter2=y@host",
                "recording://ann:x/hunter2?hunter2@host",
                "recording://ann:x?hunter2=%@host",
                "jdbc:other://ann:hunter2@host",
                "nothing://ann:hunter2@host",
                "://ann:hunter2@host"
            })
    void noErrorRepeatsAPassword(String uri) {
        assertThatThrownBy(() -> DistributedCounters.open(uri))
                .isInstanceOf(IllegalArgumentException.class)
                .hasNoCause()
                .hasMessageNotContaining("hunter2");
    }
}
