#include <scaphe/scaphe_sun.h>

#include "support/assertions.h"
#include "support/counting_allocator.h"
#include "support/soup.h"

#define MIDSUMMER 1750464000.0 // 2025-06-21T00:00Z
#define DAY 86400.0

static const vec3d SOUTH = {0, -1, 0};

typedef struct world {
    allocation_counts memory;
    scaphe_tracer *tracer;
    scaphe_scene *scene;
} world;

// Takes over the shapes.
static void open_world(world *made, soup *shapes) {
    *made = (world){0};
    scaphe_tracer_desc desc = {.thread_count = 2, .allocator = counting_allocator(&made->memory)};
    scaphe_mesh mesh = soup_mesh(shapes);
    assert_ok(scaphe_tracer_create(&desc, &made->tracer, &error));
    assert_ok(scaphe_scene_create(made->tracer, &mesh, 1, &made->scene, &error));
    soup_free(shapes);
}

static void close_world(world *made) {
    scaphe_scene_destroy(made->scene);
    scaphe_tracer_destroy(made->tracer);
    assert_int_equal(made->memory.live_blocks, 0);
}

// One square metre in y = 0.
static void open_panel(world *made) {
    soup shapes = {0};
    soup_add_quad(&shapes, (vec3d){0, 0, 0}, (vec3d){1, 0, 0}, (vec3d){1, 0, 1}, (vec3d){0, 0, 1});
    open_world(made, &shapes);
}

static scaphe_status hours_at(world *made, const scaphe_sun_study *study, vec3d point, vec3d normal,
                              double *hours, scaphe_error *error) {
    scaphe_receivers receivers = {vec3d_points(&point, 1), vec3d_points(&normal, 1)};
    return scaphe_sun_hours(made->tracer, made->scene, study, &receivers, hours, error);
}

// Of the rectangle in y = 0 whose lowest corner is `low`, from rows that are staggered in height.
static double sunlit_fraction(world *made, vec3d low, double width, double height, double azimuth,
                              double altitude) {
    enum { SIDE = 100, COUNT = SIDE * SIDE };
    vec3d *points = must_allocate(COUNT, sizeof *points);
    vec3d *normals = must_allocate(COUNT, sizeof *normals);
    double *sums = must_allocate(COUNT, sizeof *sums);
    for (int i = 0; i < COUNT; i++) {
        vec3d offset = {width * (i % SIDE + 0.5) / SIDE, 0, height * (i + 0.5) / COUNT};
        points[i] = vec3d_add(low, offset);
        normals[i] = SOUTH;
    }
    scaphe_light sun = {SCAPHE_SUN};
    scaphe_sky_direction(&(scaphe_site){.up = SCAPHE_UP_Z}, azimuth, altitude, sun.direction);
    scaphe_receivers receivers = {vec3d_points(points, COUNT), vec3d_points(normals, COUNT)};
    scaphe_batch batch = {&sun, 1, .sums = sums};
    assert_ok(scaphe_trace_batch(made->tracer, made->scene, &batch, &receivers, &error));
    double lit = 0;
    for (int i = 0; i < COUNT; i++) {
        lit += sums[i];
    }
    free(points);
    free(normals);
    free(sums);
    return lit / COUNT;
}

// The geometry of BESTEST case 610. The fractions come from clipping polygons.
static void check_overhang(vec3d origin) {
    static const double cases[][4] = {
        {180, 20, 1, 1}, {180, 45, 0.75, 0.75},         {180, 60, 0.383975, 0.383975},
        {180, 70, 0, 0}, {135, 45, 0.542893, 0.572356}, {240, 30, 0.753508, 0.672650},
    };
    soup shapes = {0};
    soup_add_box(&shapes, (vec3d){0, 0, 0}, (vec3d){8, 6, 2.7});
    soup_add_quad(&shapes, (vec3d){0, -1, 2.7}, (vec3d){8, -1, 2.7}, (vec3d){8, 0, 2.7},
                  (vec3d){0, 0, 2.7});
    soup_transform(&shapes, 1, origin);
    world made;
    open_world(&made, &shapes);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        for (int window = 0; window < 2; window++) {
            vec3d low = vec3d_add(origin, (vec3d){0.5 + 4 * window, 0, 0.2});
            assert_near(sunlit_fraction(&made, low, 3, 2, cases[i][0], cases[i][1]),
                        cases[i][2 + window], 0.002);
        }
    }
    close_world(&made);
}

static void an_overhang_shades_its_windows_at_any_origin(void **state) {
    (void)state;
    check_overhang((vec3d){0, 0, 0});
    check_overhang((vec3d){528980.85, 5300126.1, 412.3});
}

static void a_grazing_sun_lights_all_of_a_wall(void **state) {
    (void)state;
    world made;
    open_panel(&made);
    assert_near(sunlit_fraction(&made, (vec3d){0}, 1, 1, 180, 89), 1, 0);
    assert_near(sunlit_fraction(&made, (vec3d){0}, 1, 1, 180, 89.9), 1, 0);
    assert_near(sunlit_fraction(&made, (vec3d){0}, 1, 1, 90.1, 0), 1, 0);
    close_world(&made);
}

static void nothing_counts_below_the_horizon(void **state) {
    (void)state;
    world made;
    open_panel(&made);
    // At midwinter's noon the sun is due south, at +5 degrees at the first and -5 at the second.
    const double latitudes[] = {61.56, 71.56}, noon = 1766318280;
    for (int night = 0; night < 2; night++) {
        scaphe_sun_study study = {{latitudes[night], .up = SCAPHE_UP_Z},
                                  {noon - 1800, noon + 1800}};
        scaphe_sun sun;
        assert_ok(scaphe_sun_position(&study.site, noon, &sun, &error));
        assert_near(sun.altitude, night ? -5 : 5, 0.2);
        double hours = NAN;
        assert_ok(hours_at(&made, &study, (vec3d){0.5, 0, 0.5}, SOUTH, &hours, &error));
        assert_near(hours, !night, 1e-12);
    }
    close_world(&made);
}

static void a_polar_day_has_24_hours(void **state) {
    (void)state;
    soup shapes = {0};
    soup_add_ground(&shapes, 100);
    world made;
    open_world(&made, &shapes);
    scaphe_sun_study study = {{79, 12, .up = SCAPHE_UP_Z}, {MIDSUMMER, MIDSUMMER + DAY}};
    double hours = 0;
    assert_ok(hours_at(&made, &study, (vec3d){3, 4, 0}, (vec3d){0, 0, 1}, &hours, &error));
    assert_near(hours, 24, 1e-9);

    // Over a whole turn, the mean sine of the altitude is sin(latitude) x sin(declination).
    study.cosine = true;
    assert_ok(hours_at(&made, &study, (vec3d){3, 4, 0}, (vec3d){0, 0, 5}, &hours, &error));
    assert_near(hours, 24 * sin(79 * FULL_TURN / 360) * sin(23.44 * FULL_TURN / 360), 0.03);
    close_world(&made);
}

typedef struct watcher {
    double last, stop_at;
} watcher;

static bool watch(void *user, double done) {
    watcher *seen = user;
    assert_true(done >= seen->last && done <= 1);
    seen->last = done;
    return done < seen->stop_at;
}

static void a_long_period_adds_up_in_fixed_memory_and_can_be_cancelled(void **state) {
    (void)state;
    world made;
    open_panel(&made);
    watcher seen = {.stop_at = 2};
    scaphe_sun_study study = {.site = {90, .up = SCAPHE_UP_Z}, .progress = {watch, &seen}};
    vec3d point = {0.5, 0, 2};
    size_t peaks[2];
    for (int i = 0; i < 2; i++) {
        double days = i ? 30 : 12, hours = 0;
        seen.last = 0;
        study.period = (scaphe_period){MIDSUMMER, MIDSUMMER + days * DAY, 60};
        assert_ok(hours_at(&made, &study, point, (vec3d){0}, &hours, &error));
        assert_near(hours, days * 24, 1e-6);
        assert_true(seen.last > 0.5);
        peaks[i] = made.memory.peak_bytes;
    }
    assert_int_equal(peaks[0], peaks[1]);
    seen = (watcher){.stop_at = 0.3};
    assert_fails(hours_at(&made, &study, point, (vec3d){0}, &(double){0}, &error), SCAPHE_CANCELLED,
                 "");
    assert_true(seen.last < 0.6);
    close_world(&made);
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    scaphe_sun_study study = {{79, .up = SCAPHE_UP_Z}, {MIDSUMMER, MIDSUMMER + DAY, 3600}};
    size_t failing = 1;
    for (scaphe_status status = SCAPHE_OUT_OF_MEMORY; status; failing++) {
        world made;
        open_panel(&made);
        made.memory.failing_call = made.memory.calls + failing;
        double hours = 0;
        status = hours_at(&made, &study, (vec3d){0, 0, 2}, (vec3d){0}, &hours, NULL);
        assert_true(status == SCAPHE_OK || status == SCAPHE_OUT_OF_MEMORY);
        made.memory.failing_call = 0;
        assert_ok(hours_at(&made, &study, (vec3d){0, 0, 2}, (vec3d){0}, &hours, &error));
        assert_near(hours, 24, 0);
        close_world(&made);
    }
    assert_true(failing > 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_overhang_shades_its_windows_at_any_origin),
        cmocka_unit_test(a_grazing_sun_lights_all_of_a_wall),
        cmocka_unit_test(nothing_counts_below_the_horizon),
        cmocka_unit_test(a_polar_day_has_24_hours),
        cmocka_unit_test(a_long_period_adds_up_in_fixed_memory_and_can_be_cancelled),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
