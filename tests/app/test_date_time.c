#include "app/place_options.h"
#include "harness.h"

#define MIDSUMMER_NOON 1750507200.0 // 2025-06-21T12:00Z

static scaphe_status resolve(const char *text, const char *zone_text, zoned_time *resolved,
                             scaphe_error *error) {
    written_time written;
    time_zone zone = {0};
    if (parse_time(text, &written, error) || (zone_text && parse_zone(zone_text, &zone, error))) {
        return error->status;
    }
    return resolve_time(&written, &zone, resolved, error);
}

static void assert_time(const char *text, const char *zone, const char *shown) {
    zoned_time resolved = {0};
    assert_ok(resolve(text, zone, &resolved, &error));
    assert_string_equal(format_time(resolved.time, &resolved.zone).text, shown);
}

static void assert_bad_time(const char *text, const char *zone, const char *cause) {
    assert_fails(resolve(text, zone, &(zoned_time){0}, &error), SCAPHE_BAD_ARGUMENT, cause);
}

static void every_spelling_gives_one_instant(void **state) {
    (void)state;
    const char *spellings[][2] = {
        {"2025-06-21T12:00Z"},
        {"2025-06-21t12:00:00.000z"},
        {"2025-06-21 14:00:00 +02:00"},
        {"20250621T140000+0200"},
        {"2025-06-21T05-07"},
        {"2025-06-21T17:45+05:45"},
        {"2025-06-20T24:00-12:00"},
        {"2025-06-21T14:00[Europe/Amsterdam]"},
        {"2025-06-21T14:00+02:00[Europe/Amsterdam]"},
        {"2025-06-21T12:00Z[Europe/Amsterdam]"},
        {"2025-06-21T22:00", "Australia/Sydney"},
        {"2025-06-21T08:30", "-03:30"},
        {"2025-06-21T12:00", "UTC"},
        {"2025-06-21T13:00+01:00", "Asia/Tokyo"},
        {"2025-06-21T08:00[America/New_York]", "Asia/Tokyo"},
        {"2025-06-22", "+12:00"},
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        zoned_time resolved = {0};
        assert_ok(resolve(spellings[i][0], spellings[i][1], &resolved, &error));
        assert_near(resolved.time, MIDSUMMER_NOON, 0);
    }
    zoned_time resolved = {0};
    assert_ok(resolve("2025-06-21T12:00:01,25Z", NULL, &resolved, &error));
    assert_near(resolved.time, MIDSUMMER_NOON + 1.25, 1e-6);
}

static void zones_follow_their_rules(void **state) {
    (void)state;
    assert_time("2025-01-15T12:00", "Europe/Amsterdam", "2025-01-15T12:00:00+01:00");
    assert_time("2025-03-30T03:00", "Europe/Amsterdam", "2025-03-30T03:00:00+02:00");
    assert_time("2025-03-30T01:59", "Europe/Amsterdam", "2025-03-30T01:59:00+01:00");
    assert_time("2025-10-26T02:30+01:00", "Europe/Amsterdam", "2025-10-26T02:30:00+01:00");
    assert_time("2060-07-01T12:00", "America/Denver", "2060-07-01T12:00:00-06:00");
    assert_time("1960-02-29T12:00-00:30", NULL, "1960-02-29T12:00:00-00:30");
    // A day whose midnight is skipped starts at one, and one with two midnights at the first.
    assert_time("2018-11-04", "America/Sao_Paulo", "2018-11-04T01:00:00-02:00");
    assert_time("2018-11-04", "America/Havana", "2018-11-04T00:00:00-04:00");
}

static void unclear_times_are_refused(void **state) {
    (void)state;
    assert_bad_time("2025-06-21T12:00", NULL, "no UTC offset or time zone");
    assert_bad_time("2025-06-21", NULL, "no UTC offset or time zone");
    assert_bad_time("2025-03-30T02:30", "Europe/Amsterdam", "the clocks skip it");
    assert_bad_time("2011-12-30T12:00", "Pacific/Apia", "the clocks skip it");
    assert_bad_time("2025-10-26T02:30", "Europe/Amsterdam", "+02:00 for the first or +01:00");
    assert_bad_time("2025-06-21T12:00+01:00[Europe/Amsterdam]", NULL, "is at +02:00");
    assert_bad_time("2025-06-21T12:00", "Europe/Amsterdan", "no time zone 'Europe/Amsterdan'");
    assert_bad_time("2025-06-21T12:00", "Europe", "no time zone");
    assert_bad_time("2025-06-21T12:00", "UTC+2", "no time zone");
    assert_bad_time("2025-06-21T12:00", "+2", "an offset such as");
    assert_bad_time("2025-02-29T12:00Z", NULL, "no such day");
    assert_bad_time("2025-13-01T12:00Z", NULL, "no such day");
    const char *malformed[] = {"",
                               "21/06/2025",
                               "2025-6-21",
                               "2025-0621",
                               "2025-06-21T",
                               "2025-06-21T12:Z",
                               "2025-06-21T12:60Z",
                               "2025-06-21T24:01Z",
                               "2025-06-21T12:00+25:00",
                               "2025-06-21T12:00 PM",
                               "2025-06-21T12:00[]"};
    for (size_t i = 0; i < COUNT_OF(malformed); i++) {
        assert_bad_time(malformed[i], "UTC", "expected an ISO 8601 time");
    }
}

static void durations_need_a_unit(void **state) {
    (void)state;
    const char *spellings[] = {"90m", "90min", "1.5h", "1h30m", "5400s", "PT1H30M"};
    double seconds = 0;
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        assert_ok(parse_duration(spellings[i], &seconds, &error));
        assert_near(seconds, 5400, 0);
    }
    const char *wrong[] = {"", "10", "0m", "-5m", "0.5s", "1h30", "10ms", "infh", "m"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        assert_fails(parse_duration(wrong[i], &seconds, &error), SCAPHE_BAD_ARGUMENT, "a unit");
    }
}

static void a_moment_needs_a_place_a_time_and_daylight(void **state) {
    (void)state;
    moment_options moment = {0};
    assert_ok(check_moment(&moment, &error));
    moment.place.latitude = (optional_number){52, true};
    assert_fails(check_moment(&moment, &error), SCAPHE_BAD_ARGUMENT, "give --at");
    assert_ok(parse_time("2025-06-21T12:02Z", &moment.time, &error));
    assert_fails(check_moment(&moment, &error), SCAPHE_BAD_ARGUMENT, "--lat and --lon");
    moment.place.longitude.given = true;
    double direction[3] = {0};
    assert_ok(moment_sun(&moment, SCAPHE_UP_Y, direction, &error));
    assert_near(direction[0], 0, 0.002);
    assert_near(direction[2], sin((52 - 23.44) * M_PI / 180), 0.002);
    moment.place.longitude.value = 180;
    assert_fails(moment_sun(&moment, SCAPHE_UP_Y, direction, &error), SCAPHE_BAD_ARGUMENT,
                 "14.6 degrees below the horizon");
    moment.place.latitude.value = 91;
    assert_fails(check_moment(&moment, &error), SCAPHE_BAD_ARGUMENT, "latitude is 91");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_gives_one_instant),
        cmocka_unit_test(zones_follow_their_rules),
        cmocka_unit_test(unclear_times_are_refused),
        cmocka_unit_test(durations_need_a_unit),
        cmocka_unit_test(a_moment_needs_a_place_a_time_and_daylight),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
