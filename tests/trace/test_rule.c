// Each clause of the exactness rule, on the last float that it covers and the first that it does
// not. These answers were worked out on paper, so they check the oracle as well as the tracer.
#include "trace/harness.h"

// In z = 0, with a largest coordinate of 4: its contact radius is 2^-19.
static const vec3d flat[3] = {{-4, -4, 0}, {4, -4, 0}, {-4, 4, 0}};
static const double radius = 0x1p-19;

typedef struct example {
    scaphe_light light;
    vec3d position;
    scaphe_shadow answer;
    vec3d normal;
    double rounded_to;
    bool off_surface;
} example;

static void check(void **state, const vec3d corners[3], const example *examples, size_t count) {
    const tracer_set *tracers = *state;
    for (size_t i = 0; i < 2 * count; i++) {
        const example *row = &examples[i / 2];
        note_trial(i / 2);
        scaphe_mesh mesh = {vec3d_points(corners, 3), .triangle_count = 1, .moving = i % 2};
        scaphe_scene *scene = NULL;
        assert_ok(scaphe_scene_create(tracers->items[0], &mesh, 1, &scene, &error));
        oracle judge = oracle_create(&mesh, 1, scene);
        assert_near(largest_magnitude(judge.origin), 0, 0);
        scaphe_receivers one = {vec3d_points(&row->position, 1), vec3d_points(&row->normal, 1),
                                row->rounded_to, row->off_surface};
        if (oracle_judge(&judge, &row->light, &one, 0).allowed != 1u << row->answer) {
            fail_test("the oracle is wrong on example %zu", i / 2);
        }
        check_against_oracle(tracers, scene, &judge, &row->light, &one, 1, NULL);
        oracle_free(&judge);
        scaphe_scene_destroy(scene);
    }
}

static double next_float(double value) {
    return nextafterf((float)value, (float)(2 * value));
}

#define OVERHEAD sun_towards((vec3d){0, 0, 1})
#define LAMP(...) point_light_at((vec3d){__VA_ARGS__})

static void edges_and_corners_block(void **state) {
    example examples[] = {
        {OVERHEAD, {1, -1, -1}, SCAPHE_BLOCKED},
        {OVERHEAD, {next_float(1), -1, -1}, SCAPHE_LIT},
        {OVERHEAD, {0, 0, -1}, SCAPHE_BLOCKED},
        {OVERHEAD, {0x1p-149, 0, -1}, SCAPHE_LIT},
        {OVERHEAD, {4, -4, -1}, SCAPHE_BLOCKED},
        {OVERHEAD, {next_float(4), -4, -1}, SCAPHE_LIT},
        {sun_towards((vec3d){1e-30, 0, 1}), {1, -1, -1}, SCAPHE_LIT},
        {sun_towards((vec3d){-1e-30, 0, 1}), {1, -1, -1}, SCAPHE_BLOCKED},
        {LAMP(0, 0, 3), {-8, -8, -3}, SCAPHE_BLOCKED},
        {LAMP(0, 0, 3), {-8, next_float(-8), -3}, SCAPHE_LIT},
    };
    check(state, flat, examples, COUNT_OF(examples));
}

static void only_what_lies_between_blocks(void **state) {
    example examples[] = {
        {OVERHEAD, {-1, -1, 1}, SCAPHE_LIT},
        {sun_towards((vec3d){0, 0, -1}), {-1, -1, 1}, SCAPHE_BLOCKED},
        {LAMP(-1, -1, -1), {-1, -1, -2}, SCAPHE_LIT},
        {LAMP(-1, -1, -2), {-1, -1, -1}, SCAPHE_LIT},
        {LAMP(-1, -1, -1), {-1, -1, -1}, SCAPHE_LIT},
        {sun_towards((vec3d){1, 0, 0}), {-9, -1, 0}, SCAPHE_LIT, .off_surface = true},
    };
    check(state, flat, examples, COUNT_OF(examples));
}

static void a_plane_within_the_contact_radius_is_ignored(void **state) {
    example examples[] = {
        {OVERHEAD, {-1, -1, -radius}, SCAPHE_LIT},
        {OVERHEAD, {-1, -1, next_float(-radius)}, SCAPHE_BLOCKED},
        {OVERHEAD, {-1, -1, -radius - 0.25}, SCAPHE_LIT, .rounded_to = 0.5},
        {OVERHEAD, {-1, -1, next_float(-radius - 0.25)}, SCAPHE_BLOCKED, .rounded_to = 0.5},
        {OVERHEAD, {-1, -1, 0}, SCAPHE_LIT, .off_surface = true},
        {OVERHEAD, {-1, -1, -0x1p-149}, SCAPHE_BLOCKED, .off_surface = true},
        {LAMP(-1, -1, radius), {-1, -1, -1}, SCAPHE_LIT},
        {LAMP(-1, -1, radius), {-1, -1, -1}, SCAPHE_LIT, .off_surface = true},
        {LAMP(-1, -1, next_float(radius)), {-1, -1, -1}, SCAPHE_BLOCKED},
    };
    check(state, flat, examples, COUNT_OF(examples));
}

static void a_triangle_of_no_area_casts_nothing(void **state) {
    static const vec3d line[3] = {{-4, 0, 0}, {4, 0, 0}, {1, 0, 0}};
    example examples[] = {{OVERHEAD, {0, 0, -1}, SCAPHE_LIT, .off_surface = true},
                          {LAMP(1, 0, 1), {1, 0, -1}, SCAPHE_LIT}};
    check(state, line, examples, COUNT_OF(examples));
}

static void the_last_reason_that_holds_is_given(void **state) {
    scaphe_light spot = {SCAPHE_SPOT, {0, 0, 1}, {-1, -1, 1}};
    example examples[] = {
        {OVERHEAD, {-1, -1, -1}, SCAPHE_FACING_AWAY, {1, 0, 0}},
        {OVERHEAD, {-1, -1, -1}, SCAPHE_BLOCKED, {1, 0, 1e-40}},
        {OVERHEAD, {-1, -1, 1}, SCAPHE_FACING_AWAY, {0, 0, -1e-300}},
        {LAMP(1, 2, 3), {1, 2, 3}, SCAPHE_FACING_AWAY, {0, 0, 1}},
        {spot, {-1, -1, -1}, SCAPHE_OUTSIDE_CONE, {0, 0, -1}},
    };
    check(state, flat, examples, COUNT_OF(examples));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edges_and_corners_block),
        cmocka_unit_test(only_what_lies_between_blocks),
        cmocka_unit_test(a_plane_within_the_contact_radius_is_ignored),
        cmocka_unit_test(a_triangle_of_no_area_casts_nothing),
        cmocka_unit_test(the_last_reason_that_holds_is_given),
    };
    return cmocka_run_group_tests(tests, start_tracers, stop_tracers);
}
