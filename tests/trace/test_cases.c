// Small scenes whose answers are known without the oracle.
#include "trace/harness.h"

static const vec3d map_corner = {528980.85, 5300126.1, 0};

typedef enum storage { AS_DOUBLES, AS_FLOATS, AS_SIX_DECIMALS, STORAGE_COUNT } storage;

static scaphe_receivers stored(const vec3d *points, size_t count, storage kind) {
    vec3d *copy = must_allocate(count, sizeof *copy);
    for (size_t i = 0; i < count; i++) {
        vec3d millionths = vec3d_scale(points[i], 1e6);
        vec3d text = {round(millionths.x) / 1e6, round(millionths.y) / 1e6,
                      round(millionths.z) / 1e6};
        copy[i] = kind == AS_SIX_DECIMALS ? text : points[i];
    }
    scaphe_number type = kind == AS_FLOATS ? SCAPHE_FLOAT32 : SCAPHE_FLOAT64;
    scaphe_receivers receivers = {scatter_points(&(random_state){kind}, copy, count, type),
                                  .rounded_to = kind == AS_SIX_DECIMALS ? 1e-6 : 0};
    free(copy);
    return receivers;
}

static void add_slope(soup *scene, double margin, double lift) {
    vec3d corners[4] = {{0 - margin, 0 - margin},
                        {10 + margin, 0 - margin},
                        {10 + margin, 10 + margin},
                        {0 - margin, 10 + margin}};
    for (int i = 0; i < 4; i++) {
        corners[i].z = 0.3 * corners[i].x + 0.7 * corners[i].y + lift;
    }
    soup_add_quad(scene, corners[0], corners[1], corners[2], corners[3]);
}

static void a_slope_has_no_acne_but_a_close_sheet_shadows_it(void **state) {
    enum { COUNT = 10000 };
    soup slope = {0}, covered = {0};
    add_slope(&slope, 0, 0);
    add_slope(&covered, 0, 0);
    add_slope(&covered, 1, 0.001);
    vec3d *points = must_allocate(2 * COUNT, sizeof *points), *normals = points + COUNT;
    random_state random = {1};
    soup_sample(&slope, &random, COUNT, points, normals);
    for (size_t i = 0; i < COUNT; i += 20) {
        points[i] = vec3d_scale((vec3d){10, 10, 10}, random_between(&random, 0, 1));
    }
    scaphe_light high = sun_towards((vec3d){0, 0, 1}), grazing = sun_towards((vec3d){10, 0, 3.01});
    for (int kind = 0; kind < 2 * STORAGE_COUNT; kind++) {
        scaphe_receivers on = stored(points, COUNT, (storage)(kind / 2));
        on.normals = kind % 2 ? vec3d_points(normals, COUNT) : (scaphe_points){0};
        assert_int_equal(count_answers(*state, soup_mesh(&slope), high, &on, SCAPHE_LIT), COUNT);
        assert_int_equal(count_answers(*state, soup_mesh(&slope), grazing, &on, SCAPHE_LIT), COUNT);
        assert_int_equal(count_answers(*state, soup_mesh(&covered), high, &on, SCAPHE_LIT), 0);
        free((void *)on.positions.data);
    }
    free(points);
    soup_free(&slope);
    soup_free(&covered);
}

// A convex shape cannot shadow a point of its own that faces the light.
static void a_ball_has_no_acne_at_any_scale_or_place(void **state) {
    enum { COUNT = 2000 };
    static const double scales[] = {1e-6, 1e-3, 1, 1e3, 1e9};
    vec3d *points = must_allocate(2 * COUNT, sizeof *points), *normals = points + COUNT;
    random_state random = {2};
    for (size_t i = 0; i < 2 * COUNT_OF(scales); i++) {
        double scale = scales[i / 2];
        vec3d centre = i % 2 ? vec3d_scale(map_corner, scale / 8) : (vec3d){0};
        soup ball = {0};
        soup_add_sphere(&ball, centre, scale, 6, 0);
        soup_sample(&ball, &random, COUNT, points, normals);
        vec3d direction = random_direction(&random);
        scaphe_light lights[] = {sun_towards(direction),
                                 point_light_at(vec3d_along(centre, direction, 3 * scale))};
        scaphe_receivers on = {vec3d_points(points, COUNT), vec3d_points(normals, COUNT)};
        for (size_t k = 0; k < COUNT_OF(lights); k++) {
            assert_int_equal(
                count_answers(*state, soup_mesh(&ball), lights[k], &on, SCAPHE_BLOCKED), 0);
            assert_true(count_answers(*state, soup_mesh(&ball), lights[k], &on, SCAPHE_LIT) >
                        COUNT / 5);
        }
        soup_free(&ball);
    }
    free(points);
}

static soup wall_from(vec3d start) {
    vec3d end = vec3d_add(start, (vec3d){8, 6, 0}), up = {0, 0, 3};
    soup wall = {0};
    soup_add_quad(&wall, start, end, vec3d_add(end, up), vec3d_add(start, up));
    return wall;
}

static void check_millimetres(void **state, scaphe_mesh wall, vec3d start) {
    vec3d front = {0.6, -0.8, 0};
    for (int step = 1; step < 10; step++) {
        vec3d on_wall = vec3d_along(start, (vec3d){8, 6, 3}, step / 10.0);
        scaphe_light light =
            step % 2 ? sun_towards(front) : point_light_at(vec3d_along(on_wall, front, 0.002));
        assert_int_equal(shadow_at(*state, wall, light, vec3d_along(on_wall, front, 0.001)),
                         SCAPHE_LIT);
        assert_int_equal(shadow_at(*state, wall, light, on_wall), SCAPHE_LIT);
        assert_int_equal(shadow_at(*state, wall, light, vec3d_along(on_wall, front, -0.001)),
                         SCAPHE_BLOCKED);
    }
}

static void map_coordinates_keep_their_millimetres(void **state) {
    vec3d starts[] = {{0}, map_corner, {-3.2e7, 4100.7, 2.9e6}};
    for (size_t i = 0; i < COUNT_OF(starts) * COUNT_OF(starts); i++) {
        vec3d own = starts[i / COUNT_OF(starts)], world = starts[i % COUNT_OF(starts)];
        soup wall = wall_from(own);
        scaphe_mesh mesh = soup_mesh(&wall);
        check_millimetres(state, mesh, own);
        vec3d shift = vec3d_sub(world, own);
        scaphe_placement moved = {{{1, 0, 0, shift.x}, {0, 1, 0, shift.y}, {0, 0, 1, shift.z}}};
        mesh.placements = &moved;
        mesh.placement_count = 1;
        check_millimetres(state, mesh, world);
        soup_free(&wall);
    }
}

static void a_concave_outline_casts_its_own_area(void **state) {
    soup sign = {0};
    soup_add_quad(&sign, (vec3d){-0.25, -2, 0}, (vec3d){0.25, -2, 0}, (vec3d){0.25, -2, 2},
                  (vec3d){-0.25, -2, 2});
    soup_add_quad(&sign, (vec3d){-2, -2, 2}, (vec3d){2, -2, 2}, (vec3d){2, -2, 5},
                  (vec3d){-2, -2, 5});
    enum { PER_METRE = 8, SIDE = 8 * PER_METRE };
    vec3d *ground = must_allocate(SIDE * SIDE, sizeof *ground);
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            ground[row * SIDE + column] =
                (vec3d){(column + 0.5) / PER_METRE - 4, (row + 0.5) / PER_METRE - 4, 0};
        }
    }
    scaphe_light sun = sun_towards((vec3d){0, -1, 1});
    scaphe_receivers cells = {vec3d_points(ground, SIDE * SIDE)};
    assert_int_equal(count_answers(*state, soup_mesh(&sign), sun, &cells, SCAPHE_BLOCKED),
                     13 * PER_METRE * PER_METRE);
    assert_int_equal(shadow_at(*state, soup_mesh(&sign), sun, (vec3d){0, 1, 0}), SCAPHE_BLOCKED);
    assert_int_equal(shadow_at(*state, soup_mesh(&sign), sun, (vec3d){0.75, -0.5, 0}), SCAPHE_LIT);
    free(ground);
    soup_free(&sign);
}

// An upright strip across y = 0, on a floor.
static soup strip_on_floor(double width, double height, double floor_width) {
    soup scene = {0};
    soup_add_ground(&scene, floor_width / 2);
    soup_add_quad(&scene, (vec3d){-width / 2, 0, 0}, (vec3d){width / 2, 0, 0},
                  (vec3d){width / 2, 0, height}, (vec3d){-width / 2, 0, height});
    return scene;
}

static void a_low_sun_casts_a_shadow_of_the_right_length(void **state) {
    soup scene = strip_on_floor(10, 1, 4000);
    static const struct {
        double degrees, dark, lit;
    } suns[] = {{1, 57.28, 57.30}, {0.1, 572.95, 572.97}, {5, 11.429, 11.431}};
    for (size_t i = 0; i < COUNT_OF(suns); i++) {
        scaphe_light sun = sun_towards((vec3d){0, -1, tan(suns[i].degrees * FULL_TURN / 360)});
        assert_int_equal(shadow_at(*state, soup_mesh(&scene), sun, (vec3d){0, suns[i].dark, 0}),
                         SCAPHE_BLOCKED);
        assert_int_equal(shadow_at(*state, soup_mesh(&scene), sun, (vec3d){0, suns[i].lit, 0}),
                         SCAPHE_LIT);
    }
    soup_free(&scene);
}

static void a_small_shadow_is_the_same_on_any_floor(void **state) {
    enum { ACROSS = 20, ALONG = 240 }; // cells of half a millimetre
    vec3d *ground = must_allocate(ACROSS * ALONG, sizeof *ground);
    for (int row = 0; row < ALONG; row++) {
        for (int column = 0; column < ACROSS; column++) {
            ground[row * ACROSS + column] =
                (vec3d){(column + 0.5) / 2000 - 0.005, (row + 0.5) / 2000 - 0.01, 0};
        }
    }
    static const double floors[] = {1, 32, 1000, 1e6};
    for (size_t i = 0; i < COUNT_OF(floors); i++) {
        soup scene = strip_on_floor(0.005, 0.1, floors[i]);
        scaphe_light sun = sun_towards((vec3d){0, -1, 1});
        uint8_t *shadows = trace_mesh(*state, soup_mesh(&scene), &sun,
                                      &(scaphe_receivers){vec3d_points(ground, ACROSS * ALONG)});
        for (size_t k = 0; k < ACROSS * ALONG; k++) {
            assert_int_equal(shadows[k],
                             fabs(ground[k].x) < 0.0025 && ground[k].y > 0 && ground[k].y < 0.1);
        }
        free(shadows);
        soup_free(&scene);
    }
    free(ground);
}

static void a_sealed_room_does_not_leak(void **state) {
    enum { COUNT = 1500 };
    static const double scales[] = {0.001, 1, 1000};
    vec3d *air = must_allocate(COUNT, sizeof *air);
    random_state random = {3};
    for (size_t trial = 0; trial < 24; trial++) {
        double scale = scales[trial % COUNT_OF(scales)];
        vec3d size = vec3d_scale((vec3d){4, 4, 3}, scale);
        soup room = {0};
        soup_add_room(&room, (vec3d){0}, size);
        vec3d outwards = trial < 6
                             ? (vec3d){1, 1, trial < 3}
                             : random_in_box(&random, (vec3d){0.1, 0.1, 0.1}, (vec3d){1, 1, 1});
        scaphe_light light =
            trial % 2 ? sun_towards(outwards) : point_light_at(vec3d_along(size, outwards, scale));
        for (size_t i = 0; i < COUNT; i++) {
            // Half of the rays leave through a corner or a joint.
            vec3d joint = {size.x, size.y, size.z * fmin(1, random_between(&random, 0.6, 1.1))};
            vec3d inwards = vec3d_scale(vec3d_unit(towards_light(&light, joint)), -scale);
            air[i] =
                i % 2 ? vec3d_along(joint, inwards, random_between(&random, 0.01, 1))
                      : random_in_box(&random, vec3d_scale(size, 0.001), vec3d_scale(size, 0.999));
            air[i].z = fmin(air[i].z, 0.999 * size.z);
        }
        scaphe_receivers inside = {vec3d_points(air, COUNT)};
        assert_int_equal(count_answers(*state, soup_mesh(&room), light, &inside, SCAPHE_BLOCKED),
                         COUNT);
        soup_free(&room);
    }
    free(air);
}

static void an_open_box_shades_the_floor_like_a_closed_one(void **state) {
    enum { COUNT = 4000 };
    soup open = {0}, closed = {0};
    soup_add_open_box(&open, (vec3d){0, 0, 1}, (vec3d){1, 1, 2});
    soup_add_box(&closed, (vec3d){0, 0, 1}, (vec3d){1, 1, 2});
    vec3d *floor_points = must_allocate(COUNT, sizeof *floor_points);
    random_state random = {4};
    for (size_t i = 0; i < COUNT; i++) {
        floor_points[i] = random_in_box(&random, (vec3d){-1, -1, 0}, (vec3d){1, 1, 0});
    }
    scaphe_light sun = sun_towards((vec3d){0.2, 0.1, 1});
    scaphe_receivers on_floor = {vec3d_points(floor_points, COUNT)};
    uint8_t *under_open = trace_mesh(*state, soup_mesh(&open), &sun, &on_floor);
    uint8_t *under_closed = trace_mesh(*state, soup_mesh(&closed), &sun, &on_floor);
    assert_memory_equal(under_open, under_closed, COUNT);
    size_t dark = count_answers(*state, soup_mesh(&open), sun, &on_floor, SCAPHE_BLOCKED);
    assert_near(4.0 * (double)dark / COUNT, 1.3, 0.1);
    assert_int_equal(shadow_at(*state, soup_mesh(&open), sun, (vec3d){0.79, 0.5, 1}), SCAPHE_LIT);
    assert_int_equal(shadow_at(*state, soup_mesh(&open), sun, (vec3d){0.81, 0.5, 1}),
                     SCAPHE_BLOCKED);
    free(under_open);
    free(under_closed);
    free(floor_points);
    soup_free(&open);
    soup_free(&closed);
}

static void a_spot_lights_its_cone_however_narrow_or_wide(void **state) {
    static const double angles[] = {0.01, 1, 0, 89, 90, 91, 170, 179.9};
    soup nothing_near = {0};
    soup_add_triangle(&nothing_near, (vec3d){9, 9, 9}, (vec3d){9, 8, 9}, (vec3d){8, 9, 9});
    for (size_t i = 0; i < COUNT_OF(angles); i++) {
        scaphe_light spot = {SCAPHE_SPOT, {0, 0, -7}, {0, 0, 0}, angles[i]};
        for (int outside = 0; outside < 2; outside++) {
            double degrees = (angles[i] > 0 ? angles[i] : 30) + (outside ? 0.002 : -0.002);
            double angle = degrees * FULL_TURN / 360;
            assert_int_equal(shadow_at(*state, soup_mesh(&nothing_near), spot,
                                       (vec3d){sin(angle), 0, -cos(angle)}),
                             outside ? SCAPHE_OUTSIDE_CONE : SCAPHE_LIT);
        }
    }
    soup_free(&nothing_near);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slope_has_no_acne_but_a_close_sheet_shadows_it),
        cmocka_unit_test(a_ball_has_no_acne_at_any_scale_or_place),
        cmocka_unit_test(map_coordinates_keep_their_millimetres),
        cmocka_unit_test(a_concave_outline_casts_its_own_area),
        cmocka_unit_test(a_low_sun_casts_a_shadow_of_the_right_length),
        cmocka_unit_test(a_small_shadow_is_the_same_on_any_floor),
        cmocka_unit_test(a_sealed_room_does_not_leak),
        cmocka_unit_test(an_open_box_shades_the_floor_like_a_closed_one),
        cmocka_unit_test(a_spot_lights_its_cone_however_narrow_or_wide),
    };
    return cmocka_run_group_tests(tests, start_tracers, stop_tracers);
}
