// Hosts whose threads have their own floating-point modes or small stacks, and lopsided loads.
#define _GNU_SOURCE
#include "trace/fixture.h"

#include <fenv.h>
#include <pthread.h>

static void flush_denormals(void) {
#if defined(__x86_64__)
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#elif defined(__aarch64__)
    uint64_t control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    __asm__ volatile("msr fpcr, %0" : : "r"(control | 1 << 24));
#endif
}

static void round_upwards(void) {
    fesetround(FE_UPWARD);
}

static void trap_faults(void) {
#if defined(__GLIBC__)
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
#endif
}

// What arithmetic gives in the present mode.
static uint32_t mode_signature(void) {
    volatile float tiny = 0x1p-140F, result = tiny * 0x1.000002p0F;
    uint32_t bits;
    memcpy(&bits, &(float){result}, sizeof bits);
    return bits;
}

typedef struct host_run {
    const scaphe_mesh *meshes;
    size_t mesh_count;
    scaphe_light light;
    scaphe_receivers receivers;
    int thread_count;
    void (*set_mode)(void);
    uint8_t *answers; // the shadows, and then a batch's bits for 8 such lights
    bool failed;
} host_run;

static void *use_the_library(void *argument) {
    host_run *run = argument;
    if (run->set_mode) {
        run->set_mode();
    }
    uint32_t signature = mode_signature();
    scaphe_tracer *tracer = NULL;
    scaphe_scene *scene = NULL;
    bool failed = scaphe_tracer_create(&(scaphe_tracer_desc){run->thread_count}, &tracer, NULL) ||
                  scaphe_scene_create(tracer, run->meshes, run->mesh_count, &scene, NULL);
    for (size_t i = 0; !failed && i < run->mesh_count; i++) {
        const scaphe_mesh *mesh = &run->meshes[i];
        failed =
            (mesh->moving && scaphe_scene_set_vertices(tracer, scene, i, &mesh->vertices, NULL)) ||
            (mesh->placements && scaphe_scene_set_placements(tracer, scene, i, mesh->placements,
                                                             mesh->placement_count, NULL));
    }
    scaphe_light lights[8];
    for (size_t i = 0; i < COUNT_OF(lights); i++) {
        lights[i] = run->light;
    }
    scaphe_batch batch = {lights, COUNT_OF(lights),
                          .lit_bits = run->answers + run->receivers.positions.count};
    run->failed = failed ||
                  scaphe_trace(tracer, scene, &run->light, &run->receivers, run->answers, NULL) ||
                  scaphe_trace_batch(tracer, scene, &batch, &run->receivers, NULL) ||
                  mode_signature() != signature;
    scaphe_scene_destroy(scene);
    scaphe_tracer_destroy(tracer);
    return NULL;
}

// A stack size of 0 means the default. The caller frees the answers.
static uint8_t *answers_on_a_thread(host_run run, size_t stack_size) {
    run.answers = must_allocate(run.receivers.positions.count, 2);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    assert_int_equal(stack_size ? pthread_attr_setstacksize(&attributes, stack_size) : 0, 0);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, &attributes, use_the_library, &run), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    assert_false(run.failed);
    return run.answers;
}

static void expect_plain_answers(host_run run, size_t stack_size) {
    uint8_t *answers = answers_on_a_thread(run, stack_size);
    run.set_mode = NULL;
    run.thread_count = 1;
    uint8_t *plain = answers_on_a_thread(run, 0);
    assert_true(memcmp(answers, plain, 2 * run.receivers.positions.count) == 0);
    free(answers);
    free(plain);
}

static void check_mode(void **state, void (*set_mode)(void)) {
    for (uint64_t seed = first_seed(); seed < first_seed() + with_effort(24); seed++) {
        random_state random = {seed};
        trial_plan plan = random_plan(&random, 200);
        if (seed % 2) {
            plan.scale = 0x1p-130;
            plan.offset = (vec3d){0};
        }
        trial_scene trial = trial_scene_create(&random, plan);
        scaphe_scene *scene = NULL;
        assert_ok(scaphe_scene_create(((tracer_set *)*state)->items[0], trial.meshes,
                                      trial.mesh_count, &scene, &error));
        oracle judge = oracle_create(trial.meshes, trial.mesh_count, scene);
        host_run run = {trial.meshes, trial.mesh_count, trial_light(&random, &plan, &judge),
                        .thread_count = 2, .set_mode = set_mode};
        run.receivers =
            trial_receivers_create(&random, &plan, &judge, &run.light, seed % 12 > 1 ? 300 : 9000);
        expect_plain_answers(run, 0);
        trial_receivers_free(&run.receivers);
        oracle_free(&judge);
        scaphe_scene_destroy(scene);
        trial_scene_free(&trial);
    }
}

static void a_host_may_flush_denormals(void **state) {
    check_mode(state, flush_denormals);
}

static void a_host_may_round_another_way(void **state) {
    check_mode(state, round_upwards);
}

static void a_host_may_trap_floating_point_faults(void **state) {
    check_mode(state, trap_faults);
}

// Crowds within crowds of receivers make their sort go as deep as it can.
static void a_small_stack_is_enough(void **state) {
    (void)state;
    fixture *given = fixture_create(160, 6000);
    for (size_t i = 0; i < given->count; i++) {
        given->points[i] = vec3d_scale(given->points[i], pow(300, -(double)(i % 9)));
    }
    given->receivers.normals = (scaphe_points){0};
    for (int i = 0; i < 2; i++) {
        expect_plain_answers((host_run){given->meshes, FIXTURE_MESHES, i ? given->lamp : given->sun,
                                        given->receivers, 1},
                             128 << 10);
    }
    fixture_free(given);
}

// Every triangle is listed under every region, and then every receiver is in one.
static void lopsided_loads_fit_the_scratch(void **state) {
    (void)state;
    enum { TRIANGLES = 4200, COUNT = 70001 };
    random_state random = {1};
    soup floors = {0};
    for (int i = 0; i < TRIANGLES; i++) {
        double z = 2 + i * 1e-3;
        soup_add_triangle(&floors, (vec3d){-99, -99, z}, (vec3d){99, -99, z}, (vec3d){0, 99, z});
    }
    scaphe_mesh mesh = soup_mesh(&floors);
    mesh.moving = true;
    vec3d *points = must_allocate(COUNT, sizeof *points);
    for (int spread = 0; spread < 2; spread++) {
        for (size_t i = 0; i < COUNT; i++) {
            points[i] = random_in_cube(&random, spread);
        }
        host_run run = {
            &mesh, 1, sun_towards((vec3d){0.1, 0.2, 1}), {vec3d_points(points, COUNT)}, 16};
        run.light = spread ? run.light : point_light_at((vec3d){1, 1, 9});
        uint8_t *answers = answers_on_a_thread(run, 0);
        size_t right = 0;
        for (size_t i = 0; i < COUNT; i++) {
            right += answers[i] == SCAPHE_BLOCKED && !answers[COUNT + i];
        }
        assert_int_equal(right, COUNT);
        free(answers);
    }
    free(points);
    soup_free(&floors);
}

int main(int argument_count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_host_may_flush_denormals),
        cmocka_unit_test(a_host_may_round_another_way),
        cmocka_unit_test(a_host_may_trap_floating_point_faults),
        cmocka_unit_test(a_small_stack_is_enough),
        cmocka_unit_test(lopsided_loads_fit_the_scratch),
    };
    if (argument_count > 1) {
        cmocka_set_test_filter(arguments[1]);
    }
    return cmocka_run_group_tests(tests, start_tracers, stop_tracers);
}
