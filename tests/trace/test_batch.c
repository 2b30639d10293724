// Many lights in one call give what they give one at a time.
#include "trace/fixture.h"

#include <pthread.h>

static double incidence(const scaphe_light *light, const scaphe_receivers *receivers,
                        size_t index) {
    vec3d normal = read_point(&receivers->normals, index, 3);
    vec3d towards = towards_light(light, read_point(&receivers->positions, index, 3));
    return vec3d_dot(vec3d_unit(normal), vec3d_unit(towards));
}

// Fills the batch's outputs by single traces.
static void trace_singly(scaphe_tracer *tracer, const scaphe_scene *scene,
                         const scaphe_batch *batch, const scaphe_receivers *receivers) {
    size_t count = receivers->positions.count, row = (batch->light_count + 7) / 8;
    uint8_t *shadows = must_allocate(count, 1);
    for (size_t light = 0; light < batch->light_count; light++) {
        assert_ok(scaphe_trace(tracer, scene, &batch->lights[light], receivers, shadows, &error));
        double weight = batch->weights ? batch->weights[light] : 1;
        for (size_t i = 0; i < count; i++) {
            if (shadows[i] == SCAPHE_LIT) {
                batch->lit_bits[i * row + light / 8] |= (uint8_t)(1 << light % 8);
                batch->sums[i] +=
                    weight * (batch->cosine ? incidence(&batch->lights[light], receivers, i) : 1);
            }
        }
    }
    free(shadows);
}

static void check_batch(const tracer_set *tracers, const scaphe_scene *scene, scaphe_batch batch,
                        const scaphe_receivers *receivers) {
    size_t count = receivers->positions.count, bytes = count * ((batch.light_count + 7) / 8);
    scaphe_batch expected = batch;
    expected.sums = must_allocate(count, sizeof(double));
    expected.lit_bits = must_allocate(bytes, 1);
    trace_singly(tracers->items[0], scene, &expected, receivers);
    double *sums = must_allocate(count, sizeof *sums);
    uint8_t *lit_bits = must_allocate(bytes, 1);
    for (size_t t = 0; t < tracers->count; t++) {
        batch.sums = t % 3 == 1 ? NULL : memset(sums, 0xff, count * sizeof *sums);
        batch.lit_bits = t % 3 == 2 ? NULL : memset(lit_bits, 0xff, bytes);
        assert_ok(scaphe_trace_batch(tracers->items[t], scene, &batch, receivers, &error));
        assert_memory_equal(lit_bits, expected.lit_bits, bytes);
        for (size_t i = 0; i < count; i++) {
            // The first tracer's sums are the measure for the others', to the bit.
            double tolerance = t ? 0 : (batch.cosine ? 1e-5 : 1e-12) * (double)batch.light_count;
            assert_near(sums[i], expected.sums[i], tolerance);
            expected.sums[i] = sums[i];
        }
    }
    free(sums);
    free(lit_bits);
    free(expected.sums);
    free(expected.lit_bits);
}

static void hard_lights_agree_with_single_traces(void **state) {
    enum { MOST_LIGHTS = 150 };
    const tracer_set *tracers = *state;
    for (uint64_t seed = first_seed(); seed < first_seed() + with_effort(60); seed++) {
        note_trial(seed);
        random_state random = {seed};
        trial_scene trial = trial_scene_create(&random, random_plan(&random, seed % 5 ? 50 : 1000));
        scaphe_scene *scene = NULL;
        assert_ok(
            scaphe_scene_create(tracers->items[0], trial.meshes, trial.mesh_count, &scene, &error));
        oracle judge = oracle_create(trial.meshes, trial.mesh_count, scene);
        scaphe_light lights[MOST_LIGHTS];
        size_t light_count = 1 + random_below(&random, seed % 4 ? 20 : MOST_LIGHTS);
        for (size_t i = 0; i < light_count; i++) {
            do {
                lights[i] = trial_light(&random, &trial.plan, &judge);
            } while (seed % 3 && lights[i].kind != SCAPHE_SUN);
        }
        size_t count = 1 + random_below(&random, seed % 4 == 1 ? 2000 : 60);
        scaphe_receivers receivers =
            trial_receivers_create(&random, &trial.plan, &judge, lights, count);
        check_batch(tracers, scene, (scaphe_batch){lights, light_count}, &receivers);
        trial_receivers_free(&receivers);
        oracle_free(&judge);
        scaphe_scene_destroy(scene);
        trial_scene_free(&trial);
    }
}

// Neighbours along a day's arc, with a lamp now and then if asked.
static scaphe_light *arc_of_suns(size_t count, const scaphe_light *lamp) {
    scaphe_light *lights = must_allocate(count, sizeof *lights);
    for (size_t i = 0; i < count; i++) {
        double angle = FULL_TURN / 2 * ((double)i + 0.5) / (double)count;
        lights[i] = lamp && i % 7 == 3
                        ? *lamp
                        : sun_towards((vec3d){3 * cos(angle), -sin(angle), 2 * sin(angle)});
    }
    return lights;
}

static void weights_and_cosines_are_summed(void **state) {
    const tracer_set *tracers = *state;
    static const size_t shapes[][2] = {{12000, 1}, {500, 56}, {10, 1100}};
    for (size_t i = 0; i < 2 * COUNT_OF(shapes); i++) {
        fixture *given = fixture_create(30, with_effort(shapes[i / 2][0]));
        size_t light_count = 8 + with_effort(shapes[i / 2][1]);
        scaphe_light *lights = arc_of_suns(light_count, i % 2 ? &given->lamp : NULL);
        double *weights = must_allocate(light_count, sizeof *weights);
        for (size_t light = 0; light < light_count; light++) {
            weights[light] = sin((double)light);
        }
        scaphe_scene *scene = fixture_scene(given, tracers->items[0]);
        check_batch(tracers, scene, (scaphe_batch){lights, light_count, weights, i % 3},
                    &given->receivers);
        scaphe_scene_destroy(scene);
        free(weights);
        free(lights);
        fixture_free(given);
    }
}

typedef struct progress_log {
    pthread_t caller;
    double last;
    int calls, cancelling_call, faults;
} progress_log;

static bool log_progress(void *user, double done) {
    progress_log *log = user;
    log->faults += !pthread_equal(pthread_self(), log->caller) || !(done >= log->last && done <= 1);
    log->last = done;
    return ++log->calls != log->cancelling_call;
}

static void progress_rises_and_can_cancel(void **state) {
    scaphe_tracer *tracer = ((tracer_set *)*state)->items[1];
    fixture *given = fixture_create(20, 3000);
    scaphe_scene *scene = fixture_scene(given, tracer);
    scaphe_light *lights = arc_of_suns(100, NULL);
    double *sums = must_allocate(2 * given->count, sizeof *sums);
    progress_log log = {pthread_self()};
    scaphe_batch batch = {lights, 100, .sums = sums, .progress = {log_progress, &log}};
    assert_ok(scaphe_trace_batch(tracer, scene, &batch, &given->receivers, &error));
    assert_true(log.calls > 0);
    assert_int_equal(log.faults, 0);

    batch.sums = sums + given->count;
    log = (progress_log){pthread_self(), .cancelling_call = 1};
    assert_fails(scaphe_trace_batch(tracer, scene, &batch, &given->receivers, &error),
                 SCAPHE_CANCELLED, "cancel");
    assert_int_equal(log.calls, 1);
    batch.progress = (scaphe_progress){0};
    assert_ok(scaphe_trace_batch(tracer, scene, &batch, &given->receivers, &error));
    assert_memory_equal(batch.sums, sums, given->count * sizeof *sums);

    batch.light_count = 0;
    assert_ok(scaphe_trace_batch(tracer, scene, &batch, &given->receivers, &error));
    for (size_t i = 0; i < given->count; i++) {
        assert_near(batch.sums[i], 0, 0);
    }
    free(sums);
    free(lights);
    scaphe_scene_destroy(scene);
    fixture_free(given);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hard_lights_agree_with_single_traces),
        cmocka_unit_test(weights_and_cosines_are_summed),
        cmocka_unit_test(progress_rises_and_can_cancel),
    };
    return cmocka_run_group_tests(tests, start_tracers, stop_tracers);
}
