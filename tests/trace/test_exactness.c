// Seeded trials against the oracle. To repeat one, set SCAPHE_TEST_SEED to the seed that a failure
// names; for a longer hunt, raise SCAPHE_TEST_EFFORT.
#include "trace/harness.h"

typedef struct series {
    size_t trial_count;
    size_t least_triangles, most_triangles;
    size_t least_receivers, most_receivers;
    size_t most_judged;
    double scale; // 0 means any from 1e-6 to 1e9
} series;

// Small counts are as likely as large ones.
static size_t random_count(random_state *random, size_t least, size_t most) {
    return (size_t)exp(random_between(random, log((double)least), log((double)most + 1)));
}

static void run_trial(const tracer_set *tracers, const series *kind, uint64_t seed, size_t *tally) {
    note_trial(seed);
    random_state random = {seed * 0x10001 + kind->most_triangles + kind->most_receivers};
    trial_plan plan =
        random_plan(&random, random_count(&random, kind->least_triangles, kind->most_triangles));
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
        check_against_oracle(tracers, scene, &judge, &light, &receivers, kind->most_judged, tally);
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
    run_series(state, (series){1500, 1, 100, 1, 400, 400});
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

// Products of three such coordinates leave the range of floats.
static void the_largest_and_smallest_scales(void **state) {
    static const double scales[] = {0x1p44, 3e13, 0x1p-45, 1e-20, 0x1p-100, 0x1p-135};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        run_series(state, (series){30, 1, 300, 1, 1000, 1000, scales[i]});
    }
}

int main(int argument_count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(few_triangles_and_few_receivers),
        cmocka_unit_test(few_triangles_and_many_receivers),
        cmocka_unit_test(many_triangles_and_few_receivers),
        cmocka_unit_test(many_triangles_and_many_receivers),
        cmocka_unit_test(the_largest_and_smallest_scales),
    };
    if (argument_count > 1) {
        cmocka_set_test_filter(arguments[1]);
    }
    return cmocka_run_group_tests(tests, start_tracers, stop_tracers);
}
