// Seeded trials against the oracle. To repeat one, set SCAPHE_TEST_SEED to the seed that a failure
// names; for a longer hunt, raise SCAPHE_TEST_EFFORT.
#include "trace/harness.h"

typedef struct series {
    size_t trial_count;
    size_t least_triangles, most_triangles;
    size_t least_receivers, most_receivers;
    size_t most_judged;
    double scale; // 0 means any from 1e-6 to 1e9
    aim_kind aim;
    bool singly; // a call for each receiver, so that no box around receivers has any slack
} series;

// Small counts are as likely as large ones.
static size_t random_count(random_state *random, size_t least, size_t most) {
    return (size_t)exp(random_between(random, log((double)least), log((double)most + 1)));
}

static scaphe_points one_point(scaphe_points points, size_t index) {
    size_t packed = points.type == SCAPHE_FLOAT64 ? sizeof(double[3]) : sizeof(float[3]);
    if (points.data) {
        points.data = (const char *)points.data + index * (points.stride ? points.stride : packed);
        points.count = 1;
    }
    return points;
}

static scaphe_receivers one_receiver(const scaphe_receivers *all, size_t index) {
    return (scaphe_receivers){one_point(all->positions, index), one_point(all->normals, index),
                              all->rounded_to, all->off_surface};
}

static void run_trial(const tracer_set *tracers, const series *kind, uint64_t seed, size_t *tally) {
    note_trial(seed);
    random_state random = {seed * 0x10001 + kind->most_triangles + kind->most_receivers};
    trial_plan plan =
        random_plan(&random, random_count(&random, kind->least_triangles, kind->most_triangles));
    plan.aim = kind->aim;
    if (kind->scale > 0) {
        plan.scale = kind->scale;
        plan.offset = (vec3d){0};
    }
    trial_scene trial = trial_scene_create(&random, plan);
    scaphe_scene *scene = NULL;
    assert_ok(scaphe_scene_create(tracers->items[seed % tracers->count], trial.meshes,
                                  trial.mesh_count, &scene, &error));
    oracle judge = oracle_create(trial.meshes, trial.mesh_count, scene);
    for (int i = 0; i < 2; i++) {
        scaphe_light light = trial_light(&random, &plan, &judge);
        size_t count = random_count(&random, kind->least_receivers, kind->most_receivers);
        scaphe_receivers receivers = trial_receivers_create(&random, &plan, &judge, &light, count);
        for (size_t first = 0; first < count; first += kind->singly ? 1 : count) {
            scaphe_receivers some = kind->singly ? one_receiver(&receivers, first) : receivers;
            check_against_oracle(tracers, scene, &judge, &light, &some, kind->most_judged, tally);
        }
        trial_receivers_free(&receivers);
    }
    oracle_free(&judge);
    scaphe_scene_destroy(scene);
    trial_scene_free(&trial);
}

static void run_series(void **state, series kind) {
    size_t tally[SCAPHE_OUTSIDE_CONE + 1] = {0}, trial_count = with_effort(kind.trial_count);
    for (uint64_t seed = first_seed(); seed < first_seed() + trial_count; seed++) {
        run_trial(*state, &kind, seed, tally);
    }
    // Trials that come out all one way would prove little.
    if (trial_count >= 10) {
        assert_true(tally[SCAPHE_LIT] > tally[SCAPHE_BLOCKED] / 20);
        assert_true(tally[SCAPHE_BLOCKED] > tally[SCAPHE_LIT] / 20);
    }
}

static void few_triangles_and_few_receivers(void **state) {
    run_series(state, (series){1000, 1, 100, 1, 400, 400});
}

static void few_triangles_and_many_receivers(void **state) {
    run_series(state, (series){16, 1, 300, 2000, 150000, 10000});
}

static void many_triangles_and_few_receivers(void **state) {
    run_series(state, (series){40, 300, 40000, 1, 1000, 1000});
}

static void many_triangles_and_many_receivers(void **state) {
    run_series(state, (series){12, 300, 30000, 2000, 80000, 2000});
}

static void aimed_at_outlines_singly(void **state) {
    run_series(state, (series){300, 1, 12, 50, 50, 1, .aim = AIM_AT_OUTLINES, .singly = true});
}

static void aimed_at_outlines_in_a_hierarchy(void **state) {
    run_series(state, (series){50, 3000, 6000, 100, 300, 300, .aim = AIM_AT_OUTLINES});
}

static void aimed_edge_on(void **state) {
    run_series(state, (series){500, 1, 2, 20, 200, 200, .aim = AIM_EDGE_ON});
}

// More than the tracer takes in one round, with each answer in a pattern that a slip would break.
static void millions_of_receivers(void **state) {
    scaphe_tracer *tracer = ((tracer_set *)*state)->items[1];
    size_t count = with_effort(4300003);
    float(*points)[2][3] = must_allocate(count, sizeof *points); // each with its normal
    for (size_t i = 0; i < count; i++) {
        points[i][0][0] = (float)(i % 2053) - 1000.5f;
        size_t row = i / 2053 % 4000;
        points[i][0][1] = (float)row;
        points[i][1][2] = i % 101 ? 1 : -1;
    }
    static const vec3d roof[3] = {{0, -9000, 1}, {0, 9000, 1}, {-9000, 0, 1}};
    scaphe_scene *scene = NULL;
    assert_ok(scaphe_scene_create(tracer, &(scaphe_mesh){vec3d_points(roof, 3), NULL, 1}, 1, &scene,
                                  &error));
    scaphe_receivers receivers = {{points[0][0], count, sizeof *points},
                                  {points[0][1], count, sizeof *points}};
    scaphe_light sun = sun_towards((vec3d){0, 0, 1});
    uint8_t *shadows = must_allocate(count, 1);
    assert_ok(scaphe_trace(tracer, scene, &sun, &receivers, shadows, &error));
    size_t wrong = 0;
    for (size_t i = 0; i < count; i++) {
        wrong += shadows[i] != (i % 101 ? points[i][0][0] < 0 : SCAPHE_FACING_AWAY);
    }
    assert_int_equal(wrong, 0);
    free(shadows);
    free(points);
    scaphe_scene_destroy(scene);
}

// Products of three such coordinates leave the range of floats.
static const double extreme_scales[] = {0x1p44, 3e13, 0x1p-45, 1e-20, 0x1p-100, 0x1p-135};

static series extreme_series(size_t index) {
    return (series){30, 1, 300, 1, 1000, 1000, extreme_scales[index]};
}

static void the_largest_and_smallest_scales(void **state) {
    for (size_t i = 0; i < COUNT_OF(extreme_scales); i++) {
        run_series(state, extreme_series(i));
    }
}

// A trial that a longer hunt found to go wrong at these scales.
static void a_rare_trial_at_the_extreme_scales(void **state) {
    size_t tally[SCAPHE_OUTSIDE_CONE + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(extreme_scales); i++) {
        series kind = extreme_series(i);
        run_trial(*state, &kind, 100016, tally);
    }
}

int main(int argument_count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(few_triangles_and_few_receivers),
        cmocka_unit_test(few_triangles_and_many_receivers),
        cmocka_unit_test(many_triangles_and_few_receivers),
        cmocka_unit_test(many_triangles_and_many_receivers),
        cmocka_unit_test(aimed_at_outlines_singly),
        cmocka_unit_test(aimed_at_outlines_in_a_hierarchy),
        cmocka_unit_test(aimed_edge_on),
        cmocka_unit_test(millions_of_receivers),
        cmocka_unit_test(the_largest_and_smallest_scales),
        cmocka_unit_test(a_rare_trial_at_the_extreme_scales),
    };
    if (argument_count > 1) {
        cmocka_set_test_filter(arguments[1]);
    }
    return cmocka_run_group_tests(tests, start_tracers, stop_tracers);
}
