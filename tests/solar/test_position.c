#include <scaphe/scaphe_sun.h>

#include "support/assertions.h"
#include "support/random.h"

#define MIDSUMMER 1750464000.0 // 2025-06-21T00:00Z

static void assert_direction(const double direction[3], double x, double y, double z) {
    assert_near(vec3d_length(vec3d_sub(vec3d_load(direction), (vec3d){x, y, z})), 0, 1e-12);
}

// The worked example of Reda and Andreas, "Solar Position Algorithm for Solar Radiation
// Applications". Without refraction the zenith angle would be 50.1280.
static void matches_the_published_example(void **state) {
    (void)state;
    scaphe_site golden = {39.742476, -105.1786, 1830};
    scaphe_sun sun;
    assert_ok(scaphe_sun_position(&golden, 1066419030, &sun, &error));
    assert_near(sun.azimuth, 194.3402, 0.005);
    assert_near(90 - sun.altitude, 50.1116, 0.005);
}

// Computed with pvlib 0.16's version of that algorithm, in the standard atmosphere.
static void matches_another_algorithm_across_the_globe_and_the_centuries(void **state) {
    (void)state;
    static const struct {
        double time, latitude, longitude, elevation, azimuth, altitude;
    } known[] = {
        {-8507250000, 51.48, 0, 0, 153.9549, 58.6022},       // 1700-06-01T11:00Z
        {-3780941400, -33.87, 151.21, 0, 347.8992, 59.8857}, // 1850-03-10T02:30Z
        {-14182980, 29.55, -95.09, 0, 256.5954, 63.5381},    // 1969-07-20T20:17Z
        {951814800, -1.29, 36.82, 1795, 120.3322, 77.0019},  // 2000-02-29T09:00Z
        {1734768600, 52.08, 4.3, 0, 133.0609, 1.8808},       // 2024-12-21T08:10Z
        {1750476600, 52.08, 4.3, 0, 49.8001, 0.5421},        // 2025-06-21T03:30Z
        {1750546800, 79, 12, 0, 356.7214, 12.5250},          // 2025-06-21T23:00Z
        {1766318400, -90, 0, 2835, 359.5461, 23.4646},       // 2025-12-21T12:00Z
        {1947946800, -16.5, -68.15, 3640, 4.4079, 73.6365},  // 2031-09-23T16:20Z
        {2533593600, -17.8, 179.9, 0, 0.2634, 62.4488},      // 2050-04-15T00:00Z
        {4128907500, 35.68, 139.69, 40, 242.8475, 10.3811},  // 2100-11-03T06:45Z
        {10400644800, 61.22, -149.9, 0, 138.4446, 41.1968},  // 2299-08-01T20:00Z
    };
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        scaphe_site site = {known[i].latitude, known[i].longitude, known[i].elevation};
        scaphe_sun sun;
        assert_ok(scaphe_sun_position(&site, known[i].time, &sun, &error));
        double expected[3];
        scaphe_sky_direction(&site, known[i].azimuth, known[i].altitude, expected);
        double apart = vec3d_length(vec3d_sub(vec3d_load(sun.direction), vec3d_load(expected)));
        assert_near(apart * 360 / FULL_TURN, 0, 0.01);
    }
}

static void directions_follow_the_models_axes(void **state) {
    (void)state;
    double direction[3];
    scaphe_sky_direction(&(scaphe_site){.up = SCAPHE_UP_Y}, 0, 30, direction);
    assert_direction(direction, 0, 0.5, -sqrt(0.75));
    scaphe_sky_direction(&(scaphe_site){.up = SCAPHE_UP_Z}, 0, 30, direction);
    assert_direction(direction, 0, sqrt(0.75), 0.5);
    scaphe_sky_direction(&(scaphe_site){.up = SCAPHE_UP_Y}, 90, 0, direction);
    assert_direction(direction, 1, 0, 0);
    // Turned a quarter clockwise, the model's north axis points east.
    scaphe_sky_direction(&(scaphe_site){.up = SCAPHE_UP_Z, .north = 90}, 90, 0, direction);
    assert_direction(direction, 0, 1, 0);
    scaphe_sky_direction(&(scaphe_site){.up = SCAPHE_UP_Y, .north = 90}, 90, 0, direction);
    assert_direction(direction, 0, 0, -1);
}

static void steps_are_sampled_at_their_middles_and_the_last_is_cut_short(void **state) {
    (void)state;
    scaphe_site site = {52, 0};
    scaphe_period period = {MIDSUMMER + 36000, MIDSUMMER + 36000 + 9000, 3600};
    scaphe_sun suns[4];
    size_t step = 0, count = 0;
    assert_ok(scaphe_sun_path(&site, &period, &step, suns, 4, &count, &error));
    assert_int_equal(count, 3);
    const double middles[] = {1800, 5400, 8100}, hours[] = {1, 1, 0.5};
    for (size_t i = 0; i < 3; i++) {
        assert_near(suns[i].time - period.from, middles[i], 0);
        assert_near(suns[i].hours, hours[i], 0);
    }
    assert_fails(scaphe_sun_of_step(&site, &period, 3, suns, &error), SCAPHE_BAD_ARGUMENT,
                 "no step 3");
}

static void check_path(scaphe_site site, scaphe_period period) {
    size_t step_count = 0, step = 0, count = 0, next = 0;
    assert_ok(scaphe_period_steps(&period, &step_count, &error));
    scaphe_sun suns[7], one;
    for (size_t i = 0; i < step_count; i++) {
        assert_ok(scaphe_sun_of_step(&site, &period, i, &one, &error));
        if (one.altitude > 0 && next == count) {
            assert_ok(scaphe_sun_path(&site, &period, &step, suns, 7, &count, &error));
            next = 0;
        }
        if (one.altitude > 0) {
            assert_memory_equal(&suns[next++], &one, sizeof one);
        }
    }
    assert_int_equal(next, count);
    assert_ok(scaphe_sun_path(&site, &period, &step, suns, 7, &count, &error));
    assert_int_equal(count, 0);
}

static void a_path_holds_just_the_steps_of_daylight(void **state) {
    (void)state;
    random_state random = {5};
    for (int round = 0; round < 100; round++) {
        scaphe_site site = {round % 4 ? random_between(&random, -90, 90) : 0, 18.4, -500};
        double from = MIDSUMMER + random_between(&random, 0, 3e7);
        double length = random_between(&random, 1, 2e5);
        check_path(site, (scaphe_period){from, from + length, random_between(&random, 200, 9000)});
    }
}

static void bad_places_and_periods_are_named(void **state) {
    (void)state;
    scaphe_sun sun;
    size_t count;
    const struct {
        scaphe_site site;
        const char *cause;
    } sites[] = {
        {{.latitude = 90.5}, "latitude is 90.5"}, {{.latitude = NAN}, "latitude"},
        {{.longitude = 181}, "longitude is 181"}, {{.elevation = 1e6}, "elevation"},
        {{.north = INFINITY}, "north angle"},     {{.up = (scaphe_up)2}, "up axis"},
    };
    for (size_t i = 0; i < sizeof sites / sizeof *sites; i++) {
        assert_fails(scaphe_sun_position(&sites[i].site, 0, &sun, &error), SCAPHE_BAD_ARGUMENT,
                     sites[i].cause);
    }
    const struct {
        scaphe_period period;
        const char *cause;
    } periods[] = {
        {{5, 5}, "empty"},
        {{5, 4}, "reversed"},
        {{0, 5, -1}, "step"},
        {{0, 5, NAN}, "step"},
        {{0, 5, INFINITY}, "step"},
        {{NAN, 5}, "1700 to 2299"},
        {{0, MIDSUMMER * 1000}, "1700 to 2299"},
        {{-8e9, 1e10, 1}, "at most"},
    };
    for (size_t i = 0; i < sizeof periods / sizeof *periods; i++) {
        assert_fails(scaphe_period_steps(&periods[i].period, &count, &error), SCAPHE_BAD_ARGUMENT,
                     periods[i].cause);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matches_the_published_example),
        cmocka_unit_test(matches_another_algorithm_across_the_globe_and_the_centuries),
        cmocka_unit_test(directions_follow_the_models_axes),
        cmocka_unit_test(steps_are_sampled_at_their_middles_and_the_last_is_cut_short),
        cmocka_unit_test(a_path_holds_just_the_steps_of_daylight),
        cmocka_unit_test(bad_places_and_periods_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
