package io.counters.core.quota;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.QuotaOptions;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WindowTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource(textBlock = """
            an ordinary day,           DAYS,   Asia/Kathmandu,      2024-06-01T00:00+05:45, 1440
            a day of 23 hours,         DAYS,   Europe/Berlin,       2024-03-31T00:00+01:00, 1380
            a day of 25 hours,         DAYS,   Europe/Berlin,       2024-10-27T00:00+02:00, 1500
            a change of half an hour,  DAYS,   Australia/Lord_Howe, 2023-10-01T00:00+10:30, 1410
            before a skipped midnight, DAYS,   America/Sao_Paulo,   2018-11-03T00:00-03:00, 1440
            after a skipped midnight,  DAYS,   America/Sao_Paulo,   2018-11-04T01:00-02:00, 1380
            a repeated last hour,      DAYS,   America/Sao_Paulo,   2018-02-17T00:00-02:00, 1500
            a repeated midnight,       DAYS,   America/Havana,      2023-11-05T00:00-04:00, 1500
            a return to yesterday,     DAYS,   America/St_Johns,    2010-11-07T00:00-02:30, 1500
            before a skipped day,      DAYS,   Pacific/Apia,        2011-12-29T00:00-10:00, 1440
            a leap February,           MONTHS, UTC,                 2024-02-01T00:00Z,      41760
            a January,                 MONTHS, UTC,                 2023-01-01T00:00Z,      44640
            a December,                MONTHS, Pacific/Kiritimati,  2023-12-01T00:00+14:00, 44640
            a month less an hour,      MONTHS, Europe/Berlin,       2024-03-01T00:00+01:00, 44580
            a return to last month,    MONTHS, America/St_Johns,    2009-11-01T00:00-02:30, 43260
            """)
    void everyMomentOfACalendarPeriodHasItsEnd(
            String what, ChronoUnit unit, ZoneId zone, OffsetDateTime first, long minutes) {
        QuotaOptions plan = QuotaOptions.perCalendar(1, unit, zone);
        Instant start = first.toInstant();
        Instant end = start.plus(Duration.ofMinutes(minutes));

        assertThat(Window.end(plan, start.minusMillis(1))).isEqualTo(start);
        for (Instant now = start; now.isBefore(end); now = now.plus(Duration.ofMinutes(30))) {
            assertThat(Window.end(plan, now)).as("%s at %s", what, now).isEqualTo(end);
        }
        assertThat(Window.end(plan, end.minusMillis(1))).isEqualTo(end);
    }

    @Test
    void noChangeOfAnyZonesClocksMovesAnEndBackOrIntoThePast() {
        for (String id : ZoneId.getAvailableZoneIds()) {
            ZoneId zone = ZoneId.of(id);
            QuotaOptions plan = QuotaOptions.perCalendar(1, ChronoUnit.DAYS, zone);
            for (ZoneOffsetTransition change : zone.getRules().getTransitions()) {
                Instant at = change.getInstant();
                if (at.isAfter(Instant.EPOCH)) {
                    assertThat(Window.end(plan, at))
                            .as("%s at %s", id, at)
                            .isAfter(at)
                            .isAfterOrEqualTo(Window.end(plan, at.minusMillis(1)));
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "PT1M, 2030-01-01T10:15:00Z, 2030-01-01T10:16:00Z",
        "PT1M, 2030-01-01T10:15:59.999Z, 2030-01-01T10:16:00Z",
        "PT0.001S, 2030-01-01T10:15:00Z, 2030-01-01T10:15:00.001Z",
        "P7D, 2030-01-01T10:15:00Z, 2030-01-03T00:00:00Z"
    })
    void fixedWindowsAreCountedFrom1970(Duration length, Instant now, Instant end) {
        assertThat(Window.end(QuotaOptions.perWindow(1, length), now)).isEqualTo(end);
    }
}
