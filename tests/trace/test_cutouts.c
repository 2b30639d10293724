// Meshes with holes.
#include "trace/harness.h"

// A square in z = 1 whose texture coordinates are its x and y, times `repeats`.
static scaphe_mesh square(const uint8_t *alpha, float uvs[4][2], float repeats) {
    static const vec3d corners[4] = {{-1, -1, 1}, {1, -1, 1}, {1, 1, 1}, {-1, 1, 1}};
    static const uint32_t indices[6] = {0, 1, 2, 0, 2, 3};
    for (int i = 0; i < 4; i++) {
        uvs[i][0] = repeats * (float)corners[i].x;
        uvs[i][1] = repeats * (float)corners[i].y;
    }
    return (scaphe_mesh){vec3d_points(corners, 4), indices, 2,
                         .cutout = {alpha, 2, 2, .uvs = {uvs, 4}}};
}

static scaphe_shadow below(void **state, scaphe_mesh mesh, double x, double y) {
    scaphe_shadow answer = shadow_at(*state, mesh, sun_towards((vec3d){0, 0, 1}), (vec3d){x, y, 0});
    scaphe_light lamp = point_light_at((vec3d){0, 0, 2});
    assert_int_equal(shadow_at(*state, mesh, lamp, (vec3d){2 * x, 2 * y, 0}), answer);
    return answer;
}

static void the_first_texel_is_at_zero_and_rows_run_along_u(void **state) {
    static const uint8_t alpha[4] = {127, 128, 0, 60};
    float uvs[4][2];
    scaphe_mesh mesh = square(alpha, uvs, 1);
    assert_int_equal(below(state, mesh, 0.25, 0.25), SCAPHE_LIT);
    assert_int_equal(below(state, mesh, 0.75, 0.25), SCAPHE_BLOCKED);
    assert_int_equal(below(state, mesh, 0.25, 0.75), SCAPHE_LIT);
    assert_int_equal(below(state, mesh, 0.75, 0.75), SCAPHE_LIT);
    mesh.cutout.cutoff = 0.2f;
    assert_int_equal(below(state, mesh, 0.75, 0.75), SCAPHE_BLOCKED);
}

static void each_wrap_mode_picks_its_texel(void **state) {
    static const uint8_t alpha[4] = {255, 0, 255, 0};
    static const char *const patterns[] = {[SCAPHE_WRAP_REPEAT] = "#.#.#.#.",
                                           [SCAPHE_WRAP_CLAMP] = "#####...",
                                           [SCAPHE_WRAP_MIRROR] = "#..##..#"};
    float uvs[4][2];
    scaphe_mesh mesh = square(alpha, uvs, 2);
    for (size_t wrap = 0; wrap < COUNT_OF(patterns); wrap++) {
        mesh.cutout.wrap_u = (scaphe_wrap)wrap;
        for (int i = 0; i < 8; i++) {
            assert_int_equal(below(state, mesh, (i + 0.5) / 4 - 1, 0.1), patterns[wrap][i] == '#');
        }
    }
}

// Such a coordinate rounds to 1 when it is brought into the texture.
static void coordinates_just_below_zero_find_the_last_texel(void **state) {
    static const uint8_t alpha[4] = {255, 255, 255, 0};
    float uvs[4][2];
    scaphe_mesh mesh = square(alpha, uvs, 1);
    for (int i = 0; i < 8; i++) {
        uvs[i / 2][i % 2] = -1e-20f;
    }
    assert_int_equal(below(state, mesh, 0.25, 0.5), SCAPHE_LIT);
}

// The tracer keeps one copy of texels that meshes share, which must not mix up their other fields.
static void meshes_may_share_texels_but_differ_in_the_rest(void **state) {
    const tracer_set *tracers = *state;
    static const uint8_t alpha[4] = {100, 200, 0, 255};
    float uvs[4][2];
    scaphe_mesh meshes[5];
    scaphe_placement places[COUNT_OF(meshes)];
    vec3d points[COUNT_OF(meshes)];
    for (size_t i = 0; i < COUNT_OF(meshes); i++) {
        meshes[i] = square(alpha, uvs, 1);
        places[i] = (scaphe_placement){{{1, 0, 0, 3 * (double)i}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
        meshes[i].placements = &places[i];
        meshes[i].placement_count = 1;
        meshes[i].moving = i % 2;
        points[i] = (vec3d){3 * (double)i - 0.25, 0.25, 0};
    }
    meshes[1].cutout.wrap_u = SCAPHE_WRAP_CLAMP;
    meshes[2].cutout.cutoff = 0.9f;
    meshes[3].cutout.width = 1;
    static const uint8_t expected[] = {1, 0, 0, 0, 1};
    scaphe_scene *scene = NULL;
    assert_ok(scaphe_scene_create(tracers->items[0], meshes, COUNT_OF(meshes), &scene, &error));
    scaphe_light sun = sun_towards((vec3d){0, 0, 1});
    scaphe_receivers under = {vec3d_points(points, COUNT_OF(points))};
    uint8_t *shadows = trace_with_all(tracers, scene, &sun, &under);
    assert_memory_equal(shadows, expected, sizeof expected);
    free(shadows);
    scaphe_scene_destroy(scene);
}

static scaphe_cutout random_cutout(random_state *random, size_t vertex_count) {
    scaphe_cutout cutout = {.cutoff = one_in(random, 2) ? 0 : 0.3f};
    cutout.width = 1 + (uint32_t)random_below(random, 9);
    cutout.height = 1 + (uint32_t)random_below(random, 9);
    cutout.stride = one_in(random, 2) ? 0 : 4;
    cutout.wrap_u = (scaphe_wrap)random_below(random, 3);
    cutout.wrap_v = (scaphe_wrap)random_below(random, 3);
    size_t length =
        ((size_t)cutout.width * cutout.height - 1) * (cutout.stride ? cutout.stride : 1) + 1;
    uint8_t *alpha = must_allocate(length, 1);
    for (size_t i = 0; i < length; i++) {
        alpha[i] = (uint8_t)random_bits(random);
    }
    double *uvs = must_allocate(vertex_count, sizeof(double[2]));
    for (size_t i = 0; i < 2 * vertex_count; i++) {
        uvs[i] = random_between(random, -1.5, 2.5);
    }
    cutout.alpha = alpha;
    cutout.uvs = (scaphe_points){uvs, vertex_count, .type = SCAPHE_FLOAT64};
    return cutout;
}

// Nothing here is aimed at edge-on triangles, on which floats cannot tell the texel.
static void leaves_agree_with_the_oracle(void **state) {
    const tracer_set *tracers = *state;
    for (uint64_t seed = first_seed(); seed < first_seed() + with_effort(24); seed++) {
        note_trial(seed);
        random_state random = {seed};
        trial_plan plan = {SHAPE_LOOSE, seed % 4 ? 40 : 1500, 1};
        trial_scene trial = trial_scene_create(&random, plan);
        scaphe_mesh *holed = &trial.meshes[trial.mesh_count - 1];
        holed->cutout = random_cutout(&random, holed->vertices.count);
        if (seed % 3 == 0) {
            static const scaphe_placement twice[2] = {
                {{{0, 1, 0, 1}, {1, 0, 0, 0}, {0, 0, 1, 0}}},
                {{{1, 0, 0, 0}, {0, 0.6, 0.8, 0}, {0, -0.8, 0.6, 1}}}};
            holed->placements = memcpy(must_allocate(1, sizeof twice), twice, sizeof twice);
            holed->placement_count = COUNT_OF(twice);
        }
        scaphe_scene *scene = NULL;
        assert_ok(
            scaphe_scene_create(tracers->items[0], trial.meshes, trial.mesh_count, &scene, &error));
        oracle judge = oracle_create(trial.meshes, trial.mesh_count, scene);
        size_t count = seed % 8 < 2 ? 20000 : 300;
        vec3d *points = must_allocate(count, sizeof *points);
        for (size_t i = 0; i < count; i++) {
            points[i] = i % 16 ? vec3d_add(points[i - 1], random_in_cube(&random, 0.05))
                               : random_in_cube(&random, 6);
        }
        vec3d where = random_in_cube(&random, 5);
        scaphe_light light = one_in(&random, 2) ? sun_towards(where) : point_light_at(where);
        check_against_oracle(tracers, scene, &judge, &light,
                             &(scaphe_receivers){vec3d_points(points, count)}, 2000, NULL);
        free(points);
        oracle_free(&judge);
        scaphe_scene_destroy(scene);
        free((void *)holed->cutout.alpha);
        free((void *)holed->cutout.uvs.data);
        trial_scene_free(&trial);
    }
}

// Where floats cannot tell the texel, every instruction set must still choose the same one, and a
// texture with no holes must change nothing.
static void hard_rays_meet_the_same_texels_everywhere(void **state) {
    const tracer_set *tracers = *state;
    for (uint64_t seed = first_seed(); seed < first_seed() + with_effort(100); seed++) {
        note_trial(seed);
        random_state random = {seed};
        trial_scene trial = trial_scene_create(&random, random_plan(&random, 60));
        scaphe_cutout *cutout = &trial.meshes->cutout;
        *cutout = random_cutout(&random, trial.meshes->vertices.count);
        bool is_solid = seed % 2;
        if (is_solid) {
            cutout->stride = 0;
            memset((void *)cutout->alpha, 255, (size_t)cutout->width * cutout->height);
        }
        scaphe_scene *scene = NULL;
        assert_ok(
            scaphe_scene_create(tracers->items[0], trial.meshes, trial.mesh_count, &scene, &error));
        oracle judge = oracle_create(trial.meshes, trial.mesh_count, scene);
        scaphe_light light = trial_light(&random, &trial.plan, &judge);
        scaphe_receivers receivers =
            trial_receivers_create(&random, &trial.plan, &judge, &light, 200);
        if (is_solid) {
            check_against_oracle(tracers, scene, &judge, &light, &receivers, 200, NULL);
        } else {
            free(trace_with_all(tracers, scene, &light, &receivers));
        }
        trial_receivers_free(&receivers);
        oracle_free(&judge);
        scaphe_scene_destroy(scene);
        free((void *)cutout->alpha);
        free((void *)cutout->uvs.data);
        trial_scene_free(&trial);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_texel_is_at_zero_and_rows_run_along_u),
        cmocka_unit_test(each_wrap_mode_picks_its_texel),
        cmocka_unit_test(coordinates_just_below_zero_find_the_last_texel),
        cmocka_unit_test(meshes_may_share_texels_but_differ_in_the_rest),
        cmocka_unit_test(leaves_agree_with_the_oracle),
        cmocka_unit_test(hard_rays_meet_the_same_texels_everywhere),
    };
    return cmocka_run_group_tests(tests, start_tracers, stop_tracers);
}
