package io.counters.postgresql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.StoreRejectedException;
import io.counters.core.DistributedCounters;
import io.counters.servers.Certificates;
import io.counters.servers.DeadEnd;
import io.counters.servers.PostgresqlServer;
import io.counters.spi.Store;
import io.counters.support.Causes;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UriTest extends OnSchema {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "postgresql://USER:p%40ss%2Fw%3A%25+@HOST/DB%20%2B",
                " Postgres://USER:p%40ss%2Fw%3A%25+@HOST/DB +/?sslmode=Prefer&application_name=shop&connect_timeout=9\n",
                "postgres://USER:p%40ss%2Fw%3A%25+@HOST/DB%20+?target_session_attrs=any&keepalives=1&pgbouncer=true",
                "postgresql://USER:p%40ss%2Fw%3A%25+@DEAD,HOST/DB%20+?channel_binding=prefer&sslmode=disable",
                "postgresql:///?host=HOST&dbname=DB%20%2B&user=USER&password=p%40ss%2Fw%3A%25%2B",
                "jdbc:postgresql://HOST/DB%20%2B?user=USER&password=p%40ss%2Fw%3A%25%2B&prepareThreshold=-1&ssl=false",
                "JDBC:postgresql://DEAD,HOST/DB%20%2B?user=USER&password=p%40ss%2Fw%3A%25%2B&reWriteBatchedInserts=true"
            })
    void aPastedUriWorks(String pasted) throws SQLException {
        if (sql("SELECT 1 FROM pg_roles WHERE rolname = 'pasted'").isEmpty()) {
            sql("CREATE ROLE pasted LOGIN PASSWORD 'p@ss/w:%+'");
            sql("CREATE DATABASE \"shop +\" OWNER pasted");
        }
        String uri = pasted.replace("USER", "pasted")
                .replace("/DB", "/shop")
                .replace("=DB", "=shop")
                .replace("HOST", server.address())
                .replace("DEAD", closing(DeadEnd.closedPort()).address());

        assertThat(closing(DistributedCounters.open(uri)).atomicLong(name).increment())
                .isEqualTo(1);
    }

    @Test
    void theLocationHasEveryHostAndNoPassword() {
        assertThat(closing(open("postgresql://app:secret@[::1]:6000,LocalHost/shop?schema=s"))
                        .location())
                .isEqualTo("postgresql://[::1]:6000,localhost:5432/shop?user=app&schema=s");
    }

    /** Stores of one location share their cached sums. */
    @ParameterizedTest
    @ValueSource(strings = {"-csearch_path%3Ds", "-c search_path=t --search-path=s -c work_mem=1MB"})
    void theLocationHasASearchPathThatIsAmongTheOptions(String options) {
        assertThat(closing(open("postgresql://app@localhost:6000/shop?options=" + options))
                        .location())
                .endsWith("?user=app&schema=s");
    }

    @ParameterizedTest
    @CsvSource({
        "postgresql:///shop,needs a host",
        "jdbc:postgresql:shop,needs a host",
        "postgresql:///shop?host=/var/run/postgresql,Unix sockets",
        "postgresql://HOST/a/b,one database",
        "postgresql://HOST/100%,%25",
        "postgresql://HOST?sslmode=on,verify-full",
        "postgresql://HOST?sslmode=disable&tls=true,contradicts",
        "postgresql://HOST?sslmode=require&tls=false,contradicts",
        "postgresql://HOST?sslrootcert=absent.pem,tls-ca",
        "postgresql://HOST?pool-size=0,from 1 to 1000",
        "postgresql://HOST?colour=red,Unknown option",
        "postgres://app:12/secret@HOST/shop,%2F",
        "jdbc:postgresql://app:12/secret@HOST/shop,%2F"
    })
    void aMistakeIsNamed(String uri, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> DistributedCounters.open(uri.replace("HOST", server.address())))
                .withMessageContaining(message)
                .withMessageNotContaining("secret");
    }

    @Test
    void aLoginThatCannotSucceedIsRejectedAtOnceWithoutThePassword() {
        for (String uri : List.of(
                "postgresql://nobody:s3cret@" + server.address(),
                "postgresql://nobody@" + server.address(),
                server.uri() + "absent",
                server.uri() + "?sslmode=require",
                "postgresql://nobody:s3cret@" + BOUNCER.get().address(),
                BOUNCER.get().uri() + "?schema=other")) {
            assertThatThrownBy(() -> closing(open(uri)).read(Set.of("a"), patiently()), "%s", uri)
                    .isInstanceOf(StoreRejectedException.class)
                    .satisfies(thrown -> assertThat(Causes.of(thrown).map(Throwable::toString))
                            .noneMatch(text -> text.contains("s3cret")));
        }
    }

    @Test
    void tlsChecksTheAuthorityAndTheHostName() {
        PostgresqlServer secure = closing(PostgresqlServer.builder().tls().start());
        secure.sql("CREATE ROLE client LOGIN SUPERUSER");
        Certificates files = secure.certificates();
        String right = "postgresql://postgres@" + secure.address() + "/postgres?";
        String wrong = right.replace("127.0.0.1", "localhost");
        String client = right.replace("postgres@", "client@") + "tls-ca=" + files.ca();

        for (String uri : List.of(
                secure.uri(),
                right + "sslmode=verify-full&sslrootcert=" + files.ca(),
                client + "&tls-cert=" + files.clientCertificate() + "&tls-key=" + files.clientKey(),
                client + "&sslcert=" + files.clientCertificate() + "&sslkey=" + files.clientKey(),
                wrong + "sslmode=require&tls-verify=false",
                wrong + "tls-verify=false&tls-ca=" + files.ca())) {
            Store store = open(uri);
            try (store) {
                assertThat(store.create(blank("a"), patiently()).value()).isZero();
                assertThat(secure.sql("SELECT bool_and(ssl) FROM pg_stat_ssl JOIN pg_stat_activity USING (pid)"
                                + " WHERE application_name = 'counters'"))
                        .isEqualTo("t");
            }
        }
        for (String uri : List.of(
                wrong + "tls-ca=" + files.ca(),
                wrong + "sslmode=verify-ca&sslrootcert=" + files.ca(),
                right + "tls=true",
                right + "ssl=true",
                right + "sslmode=require",
                right + "sslmode=verify-full&sslrootcert=system",
                client)) {
            assertThatThrownBy(() -> closing(open(uri)).read(Set.of("a"), patiently()), "%s", uri)
                    .isInstanceOf(StoreRejectedException.class)
                    .hasMessageContaining("certificate");
        }
    }
}
