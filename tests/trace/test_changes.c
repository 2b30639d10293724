// Scenes that change between traces.
#include "trace/harness.h"

static void jiggle_vertices(random_state *random, const trial_plan *plan, scaphe_mesh *mesh) {
    size_t count = mesh->vertices.count;
    double reach = (mesh->placements ? 1 : plan->scale) * (one_in(random, 2) ? 0.01 : 0.5);
    vec3d *moved = must_allocate(count, sizeof *moved);
    for (size_t i = 0; i < count; i++) {
        moved[i] = vec3d_add(read_point(&mesh->vertices, i, 3), random_in_cube(random, reach));
    }
    free((void *)mesh->vertices.data);
    mesh->vertices =
        scatter_points(random, moved, count, one_in(random, 2) ? SCAPHE_FLOAT32 : SCAPHE_FLOAT64);
    free(moved);
}

// Up to twice as many, all shifted from the first.
static void replace_placements(random_state *random, const trial_plan *plan, scaphe_mesh *mesh) {
    size_t count = 1 + random_below(random, 2 * mesh->placement_count);
    scaphe_placement *placements = must_allocate(count, sizeof *placements);
    for (size_t i = 0; i < count; i++) {
        placements[i] = mesh->placements[i % mesh->placement_count];
        placements[i].m[i % 3][3] += plan->scale * random_between(random, -3, 3);
    }
    free((void *)mesh->placements);
    mesh->placements = placements;
    mesh->placement_count = count;
}

static void change_mesh(random_state *random, scaphe_tracer *tracer, trial_scene *trial,
                        scaphe_scene *scene, size_t index) {
    scaphe_mesh *mesh = &trial->meshes[index];
    if (mesh->moving && !one_in(random, 4)) {
        jiggle_vertices(random, &trial->plan, mesh);
        assert_ok(scaphe_scene_set_vertices(tracer, scene, index, &mesh->vertices, &error));
    }
    if (mesh->placements && !one_in(random, 4)) {
        replace_placements(random, &trial->plan, mesh);
        assert_ok(scaphe_scene_set_placements(tracer, scene, index, mesh->placements,
                                              mesh->placement_count, &error));
    }
}

static void changed_scenes_agree_with_the_oracle(void **state) {
    const tracer_set *tracers = *state;
    for (uint64_t seed = first_seed(); seed < first_seed() + with_effort(60); seed++) {
        note_trial(seed);
        random_state random = {seed};
        trial_scene trial = trial_scene_create(&random, random_plan(&random, seed % 8 ? 60 : 6000));
        scaphe_scene *scene = NULL;
        assert_ok(
            scaphe_scene_create(tracers->items[0], trial.meshes, trial.mesh_count, &scene, &error));
        for (int frame = 0; frame < 3; frame++) {
            for (size_t i = 0; i < trial.mesh_count; i++) {
                change_mesh(&random, tracers->items[random_below(&random, tracers->count)], &trial,
                            scene, i);
            }
            oracle judge = oracle_create(trial.meshes, trial.mesh_count, scene);
            scaphe_light light = trial_light(&random, &trial.plan, &judge);
            scaphe_receivers receivers =
                trial_receivers_create(&random, &trial.plan, &judge, &light, 300);
            check_against_oracle(tracers, scene, &judge, &light, &receivers, 300, NULL);
            trial_receivers_free(&receivers);
            oracle_free(&judge);
        }
        scaphe_scene_destroy(scene);
        trial_scene_free(&trial);
    }
}

static const vec3d roof[3] = {{-1, -1, 1}, {2, -1, 1}, {-1, 2, 1}};

static scaphe_shadow under_the_sun(void **state, const scaphe_scene *scene, vec3d point) {
    scaphe_light sun = sun_towards((vec3d){0, 0, 1});
    uint8_t *shadows =
        trace_with_all(*state, scene, &sun, &(scaphe_receivers){vec3d_points(&point, 1)});
    scaphe_shadow answer = shadows[0];
    free(shadows);
    return answer;
}

static void no_placements_hide_a_mesh(void **state) {
    scaphe_tracer *tracer = ((tracer_set *)*state)->items[0];
    scaphe_placement as_it_is = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    scaphe_mesh mesh = {vec3d_points(roof, 3), NULL, 1, &as_it_is, 0};
    scaphe_scene *scene = NULL;
    assert_ok(scaphe_scene_create(tracer, &mesh, 1, &scene, &error));
    assert_int_equal(under_the_sun(state, scene, (vec3d){0}), SCAPHE_LIT);
    assert_ok(scaphe_scene_set_placements(tracer, scene, 0, &as_it_is, 1, &error));
    assert_int_equal(under_the_sun(state, scene, (vec3d){0}), SCAPHE_BLOCKED);
    assert_ok(scaphe_scene_set_placements(tracer, scene, 0, NULL, 0, &error));
    assert_int_equal(under_the_sun(state, scene, (vec3d){0}), SCAPHE_LIT);
    scaphe_scene_destroy(scene);
}

static void a_scene_keeps_its_own_copies_and_outlives_its_tracer(void **state) {
    for (int moving = 0; moving < 2; moving++) {
        soup shape = {0};
        soup_add_triangle(&shape, roof[0], roof[1], roof[2]);
        scaphe_mesh mesh = soup_mesh(&shape);
        mesh.moving = moving;
        scaphe_tracer *maker = NULL;
        scaphe_scene *scene = NULL;
        assert_ok(scaphe_tracer_create(NULL, &maker, &error));
        assert_ok(scaphe_scene_create(maker, &mesh, 1, &scene, &error));
        scaphe_tracer_destroy(maker);
        soup_transform(&shape, 0, (vec3d){0});
        soup_free(&shape);
        assert_int_equal(under_the_sun(state, scene, (vec3d){0}), SCAPHE_BLOCKED);
        scaphe_scene_destroy(scene);
    }
}

static void empty_scenes_and_meshes_cast_nothing(void **state) {
    scaphe_tracer *tracer = ((tracer_set *)*state)->items[0];
    scaphe_mesh meshes[] = {{.moving = false}, {.moving = true}, {vec3d_points(roof, 3), NULL, 1}};
    for (size_t count = 0; count <= COUNT_OF(meshes); count++) {
        scaphe_scene *scene = NULL;
        assert_ok(scaphe_scene_create(tracer, count ? meshes : NULL, count, &scene, &error));
        assert_int_equal(under_the_sun(state, scene, (vec3d){0}), count == COUNT_OF(meshes));
        scaphe_light sun = sun_towards((vec3d){0, 0, 1});
        assert_ok(scaphe_trace(tracer, scene, &sun, &(scaphe_receivers){{0}}, NULL, &error));
        scaphe_scene_destroy(scene);
    }
}

static const vec3d on_the_map = {500000.3, 5400000.3, 300};

// A centimetre from the roof's edge, where floats at map coordinates are half a metre apart.
static void expect_a_sharp_edge(void **state, const scaphe_scene *scene) {
    for (int inside = 0; inside < 2; inside++) {
        vec3d point = vec3d_add(on_the_map, (vec3d){0, inside ? -0.99 : -1.01, 0});
        assert_int_equal(under_the_sun(state, scene, point), inside);
    }
}

static scaphe_placement shifted_by(vec3d shift) {
    return (scaphe_placement){{{1, 0, 0, shift.x}, {0, 1, 0, shift.y}, {0, 0, 1, shift.z}}};
}

enum { PADDED = 3000 };

// One roof among triangles that are still zero.
static scaphe_points padded_roof(vec3d *corners, vec3d shift) {
    for (int i = 0; i < 3; i++) {
        corners[300 + i] = vec3d_add(roof[i], shift);
    }
    return vec3d_points(corners, PADDED);
}

static void a_blank_scene_takes_its_origin_from_its_first_vertices(void **state) {
    scaphe_tracer *tracer = ((tracer_set *)*state)->items[0];
    static const vec3d zeros[PADDED];
    static vec3d corners[PADDED];
    scaphe_placement placements[] = {shifted_by((vec3d){0}), shifted_by(on_the_map)};
    for (int way = 0; way < 3; way++) {
        scaphe_mesh blank = {vec3d_points(zeros, PADDED), NULL, PADDED / 3, .moving = true};
        scaphe_mesh meshes[] = {blank, blank};
        meshes[1].placements = way ? &placements[way - 1] : NULL;
        meshes[1].placement_count = way > 0;
        scaphe_scene *scene = NULL;
        assert_ok(scaphe_scene_create(tracer, meshes, 2, &scene, &error));
        assert_ok(scaphe_scene_set_vertices(tracer, scene, 1, &blank.vertices, &error));
        scaphe_points moved = padded_roof(corners, way == 2 ? (vec3d){0} : on_the_map);
        assert_ok(scaphe_scene_set_vertices(tracer, scene, 1, &moved, &error));
        expect_a_sharp_edge(state, scene);

        // A later change leaves the origin, and so the roof, alone.
        moved = padded_roof(corners, (vec3d){0});
        assert_ok(scaphe_scene_set_vertices(tracer, scene, 0, &moved, &error));
        expect_a_sharp_edge(state, scene);
        scaphe_scene_destroy(scene);
    }
}

static void a_blank_scene_takes_its_origin_from_its_first_placements(void **state) {
    scaphe_tracer *tracer = ((tracer_set *)*state)->items[0];
    static vec3d corners[PADDED];
    for (int way = 0; way < 8; way++) {
        bool is_far_itself = way & 1;
        scaphe_placement placements[2] = {0};
        scaphe_mesh mesh = {padded_roof(corners, is_far_itself ? on_the_map : (vec3d){0}),
                            NULL,
                            PADDED / 3,
                            placements,
                            way >> 1 & 1,
                            .moving = way & 4};
        scaphe_scene *scene = NULL;
        assert_ok(scaphe_scene_create(tracer, &mesh, 1, &scene, &error));
        placements[0] = shifted_by((vec3d){-9e8, -9e8, 0});
        placements[1] = shifted_by((vec3d){9e14, 0, 0});
        placements[1].m[0][0] = 9e14;
        assert_int_equal(scaphe_scene_set_placements(tracer, scene, 0, placements, 2, NULL),
                         SCAPHE_BAD_ARGUMENT);
        placements[0] = shifted_by(is_far_itself ? (vec3d){0} : on_the_map);
        assert_ok(scaphe_scene_set_placements(tracer, scene, 0, placements, 1, &error));
        expect_a_sharp_edge(state, scene);
        scaphe_scene_destroy(scene);
    }
}

static void a_blank_mesh_does_not_hold_the_origin_at_zero(void **state) {
    scaphe_tracer *tracer = ((tracer_set *)*state)->items[0];
    static const vec3d zeros[PADDED];
    scaphe_placement placement = shifted_by(on_the_map);
    scaphe_mesh meshes[] = {{vec3d_points(zeros, PADDED), NULL, PADDED / 3, .moving = true},
                            {vec3d_points(roof, 3), NULL, 1, &placement, 1}};
    scaphe_scene *scene = NULL;
    assert_ok(scaphe_scene_create(tracer, meshes, 2, &scene, &error));
    expect_a_sharp_edge(state, scene);
    scaphe_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(changed_scenes_agree_with_the_oracle),
        cmocka_unit_test(no_placements_hide_a_mesh),
        cmocka_unit_test(a_blank_scene_takes_its_origin_from_its_first_vertices),
        cmocka_unit_test(a_blank_scene_takes_its_origin_from_its_first_placements),
        cmocka_unit_test(a_blank_mesh_does_not_hold_the_origin_at_zero),
        cmocka_unit_test(a_scene_keeps_its_own_copies_and_outlives_its_tracer),
        cmocka_unit_test(empty_scenes_and_meshes_cast_nothing),
    };
    return cmocka_run_group_tests(tests, start_tracers, stop_tracers);
}
