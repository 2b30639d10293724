// Many lights in one call give what they give one at a time.
#include "trace/batch/ways.h"
#include "trace/fixture.h"

#include <pthread.h>

static double incidence(const scaphe_light *light, const scaphe_receivers *receivers,
                        size_t index) {
    vec3d normal = read_point(&receivers->normals, index, 3);
    vec3d towards = towards_light(light, read_point(&receivers->positions, index, 3));
    return largest_magnitude(normal) ? vec3d_dot(vec3d_unit(normal), vec3d_unit(towards)) : 1;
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

static void check_way(const tracer_set *tracers, batch_way way, const scaphe_scene *scene,
                      const scaphe_batch *expected, const scaphe_receivers *receivers) {
    scaphe_batch batch = *expected;
    size_t count = receivers->positions.count, bytes = count * ((batch.light_count + 7) / 8);
    double *sums = must_allocate(count, sizeof *sums);
    double *first_sums = must_allocate(count, sizeof *sums);
    uint8_t *lit_bits = must_allocate(bytes, 1);
    double tolerance = 1e-12 * (double)batch.light_count;
    for (size_t t = 0; t < tracers->count; t++) {
        batch.sums = t % 3 == 1 ? NULL : memset(sums, 0xff, count * sizeof *sums);
        batch.lit_bits = t % 3 == 2 ? NULL : memset(lit_bits, 0xff, bytes);
        assert_ok(trace_batch_by(way, tracers->items[t], scene, &batch, receivers, &error));
        assert_memory_equal(lit_bits, expected->lit_bits, bytes);
        for (size_t i = 0; t == 0 && i < count; i++) {
            assert_near(sums[i], expected->sums[i], tolerance);
            first_sums[i] = sums[i];
        }
        assert_memory_equal(sums, first_sums, count * sizeof *sums);
    }
    free(sums);
    free(first_sums);
    free(lit_bits);
}

// The way that traces light by light has little of its own, so one tracer is enough for it.
static void check_batch(const tracer_set *tracers, const scaphe_scene *scene, scaphe_batch batch,
                        const scaphe_receivers *receivers) {
    size_t count = receivers->positions.count;
    batch.sums = must_allocate(count, sizeof(double));
    batch.lit_bits = must_allocate(count * ((batch.light_count + 7) / 8), 1);
    const tracer_set last = {{tracers->items[tracers->count - 1]}, 1};
    trace_singly(last.items[0], scene, &batch, receivers);
    check_way(tracers, BY_SKIES, scene, &batch, receivers);
    check_way(tracers, BY_BLOCKS, scene, &batch, receivers);
    check_way(&last, BY_LIGHTS, scene, &batch, receivers);
    check_way(&last, BY_FASTEST, scene, &batch, receivers);
    free(batch.sums);
    free(batch.lit_bits);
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

// From `eye` through a corner or an edge, or a float or two beside it. On a lattice, exactly so.
static scaphe_light sun_through_outline(random_state *random, const oracle_triangle *target,
                                        vec3d eye) {
    size_t first = random_below(random, 3);
    vec3d start = target->corners[first], end = target->corners[(first + 1) % 3];
    vec3d point = vec3d_along(start, vec3d_sub(end, start), (double)random_below(random, 8) / 8);
    vec3d direction = vec3d_sub(point, eye);
    double nudge = one_in(random, 2) ? 0 : 0x1p-22 * largest_magnitude(direction);
    direction = vec3d_add(direction, random_in_cube(random, nudge));
    return sun_towards(largest_magnitude(direction) > 0 ? direction : random_direction(random));
}

// On the horizon of `normal`, as nearly as floats allow.
static scaphe_light sun_on_horizon(random_state *random, vec3d normal) {
    vec3d direction =
        largest_magnitude(normal) > 0
            ? vec3d_cross(vec3d_scale(normal, ldexp(1, -ilogb(largest_magnitude(normal)))),
                          random_direction(random))
            : normal;
    return sun_towards(largest_magnitude(direction) > 0 ? direction : random_direction(random));
}

// Each receiver has suns aimed at it. With many on a few triangles, they are tested 16 at a time.
static void suns_through_edges_and_corners_agree(void **state) {
    enum { MOST_SUNS = 800 };
    const tracer_set *tracers = *state;
    scaphe_light *suns = must_allocate(MOST_SUNS, sizeof *suns);
    for (uint64_t seed = first_seed(); seed < first_seed() + with_effort(30); seed++) {
        note_trial(seed);
        random_state random = {seed};
        trial_plan plan = random_plan(&random, seed % 5 ? 20 : 400);
        plan.shape = seed % 2 ? SHAPE_LATTICE : plan.shape;
        trial_scene trial = trial_scene_create(&random, plan);
        scaphe_scene *scene = NULL;
        assert_ok(
            scaphe_scene_create(tracers->items[0], trial.meshes, trial.mesh_count, &scene, &error));
        oracle judge = oracle_create(trial.meshes, trial.mesh_count, scene);
        scaphe_light any = sun_towards(random_direction(&random));
        size_t count = 1 + random_below(&random, 8), sun_count = seed % 3 ? 100 : MOST_SUNS;
        scaphe_receivers receivers =
            trial_receivers_create(&random, &trial.plan, &judge, &any, count);
        for (size_t i = 0; i < sun_count; i++) {
            size_t receiver = i % count;
            vec3d eye = vec3d_sub(read_point(&receivers.positions, receiver, 3), judge.origin);
            const oracle_triangle *target =
                &judge.triangles[random_below(&random, judge.triangle_count)];
            suns[i] = receivers.normals.data && one_in(&random, 8)
                          ? sun_on_horizon(&random, read_point(&receivers.normals, receiver, 3))
                          : sun_through_outline(&random, target, rounded_to_floats(eye));
        }
        check_batch(tracers, scene, (scaphe_batch){suns, sun_count}, &receivers);
        trial_receivers_free(&receivers);
        oracle_free(&judge);
        scaphe_scene_destroy(scene);
        trial_scene_free(&trial);
    }
    free(suns);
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

// More suns on one face of the sky than one tree holds, and more than one round.
static void thousands_of_suns_cross_holes(void **state) {
    enum { SUN_COUNT = 8192 + 77, COUNT = 5 };
    const tracer_set *tracers = *state;
    static const vec3d corners[6] = {{-3, -3, 2}, {3, -3, 2}, {0, 3, 3},
                                     {-9, 0, 1},  {0, 0, 1},  {0, 9, 1}};
    static const float uvs[6][2] = {{0, 0}, {5, 0}, {0, 5}};
    static const uint8_t alpha[4] = {255, 0, 0, 255};
    static const vec3d positions[COUNT] = {
        {0, 0, 0}, {1, -1, 0}, {-1, 1, 1}, {0, 0, 2.5}, {2, 2, -1}};
    static const vec3d normals[COUNT] = {{0, 0, 1}, {0, 0, 0}, {1, 0, 0}, {1, 2, 3}, {0, -1, 1}};
    scaphe_mesh meshes[2] = {{{corners, 3, .type = SCAPHE_FLOAT64},
                              .triangle_count = 1,
                              .cutout = {alpha, 2, 2, .uvs = {uvs, 3}}},
                             {{corners + 3, 3, .type = SCAPHE_FLOAT64}, .triangle_count = 1}};
    scaphe_receivers receivers = {{positions, COUNT, .type = SCAPHE_FLOAT64},
                                  {normals, COUNT, .type = SCAPHE_FLOAT64}};
    random_state random = {first_seed()};
    scaphe_light *suns = must_allocate(SUN_COUNT, sizeof *suns);
    for (size_t i = 0; i < SUN_COUNT; i++) {
        suns[i] = sun_towards(vec3d_add(random_in_cube(&random, 1), (vec3d){0, 0, 1.3}));
    }
    for (int moving = 0; moving < 2; moving++) {
        meshes[0].moving = moving;
        scaphe_scene *scene = NULL;
        assert_ok(scaphe_scene_create(tracers->items[0], meshes, 2, &scene, &error));
        check_batch(tracers, scene, (scaphe_batch){suns, SUN_COUNT, .cosine = moving}, &receivers);
        scaphe_scene_destroy(scene);
    }
    free(suns);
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

static void check_progress(scaphe_tracer *tracer, batch_way way, const scaphe_scene *scene,
                           const scaphe_receivers *receivers) {
    size_t count = receivers->positions.count;
    scaphe_light *lights = arc_of_suns(100, NULL);
    double *sums = must_allocate(2 * count, sizeof *sums);
    progress_log log = {pthread_self()};
    scaphe_batch batch = {lights, 100, .sums = sums, .progress = {log_progress, &log}};
    assert_ok(trace_batch_by(way, tracer, scene, &batch, receivers, &error));
    assert_near(log.last, 1, 0);
    assert_int_equal(log.faults, 0);

    batch.sums = sums + count;
    log = (progress_log){pthread_self(), .cancelling_call = 1};
    assert_fails(trace_batch_by(way, tracer, scene, &batch, receivers, &error), SCAPHE_CANCELLED,
                 "cancel");
    assert_int_equal(log.calls, 1);
    batch.progress = (scaphe_progress){0};
    assert_ok(trace_batch_by(way, tracer, scene, &batch, receivers, &error));
    assert_memory_equal(batch.sums, sums, count * sizeof *sums);

    batch.light_count = 0;
    assert_ok(trace_batch_by(way, tracer, scene, &batch, receivers, &error));
    for (size_t i = 0; i < count; i++) {
        assert_near(batch.sums[i], 0, 0);
    }
    free(sums);
    free(lights);
}

static void progress_rises_and_can_cancel(void **state) {
    scaphe_tracer *tracer = ((tracer_set *)*state)->items[1];
    fixture *given = fixture_create(20, 3000);
    scaphe_scene *scene = fixture_scene(given, tracer);
    for (batch_way way = 0; way <= BY_FASTEST; way++) {
        check_progress(tracer, way, scene, &given->receivers);
    }
    scaphe_scene_destroy(scene);
    fixture_free(given);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hard_lights_agree_with_single_traces),
        cmocka_unit_test(suns_through_edges_and_corners_agree),
        cmocka_unit_test(thousands_of_suns_cross_holes),
        cmocka_unit_test(weights_and_cosines_are_summed),
        cmocka_unit_test(progress_rises_and_can_cancel),
    };
    return cmocka_run_group_tests(tests, start_tracers, stop_tracers);
}
