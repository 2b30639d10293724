// The allocator hook: refusals, leaks and warm frames.
#include "support/counting_allocator.h"
#include "trace/fixture.h"

enum { LIGHT_COUNT = 9 };

// A tracer and a scene taken through every call that may allocate, one step at a time.
typedef struct lifetime {
    const fixture *given;
    scaphe_tracer_desc desc;
    scaphe_tracer *tracer;
    scaphe_scene *scene;
    uint8_t *shadows; // under the sun, the lamp, and the lamp after the changes
    double *sums;
} lifetime;

enum { CREATE_TRACER, CREATE_SCENE, TRACE_SUN, TRACE_LAMP, MOVE, PLACE, TRACE_AGAIN, BATCH, STEPS };

static scaphe_status take_step(lifetime *run, int step, scaphe_error *error) {
    const fixture *given = run->given;
    scaphe_light lights[LIGHT_COUNT];
    switch (step) {
    case CREATE_TRACER:
        return scaphe_tracer_create(&run->desc, &run->tracer, error);
    case CREATE_SCENE:
        return scaphe_scene_create(run->tracer, given->meshes, FIXTURE_MESHES, &run->scene, error);
    case MOVE:
        return scaphe_scene_set_vertices(run->tracer, run->scene, MOVING_MESH,
                                         &given->meshes[MOVING_MESH].vertices, error);
    case PLACE:
        return scaphe_scene_set_placements(run->tracer, run->scene, PLACED_MESH, given->placements,
                                           FIXTURE_PLACEMENTS, error);
    case BATCH:
        for (int i = 0; i < LIGHT_COUNT; i++) {
            lights[i] = i % 4 ? sun_towards((vec3d){i - 4, 1, 2}) : given->lamp;
        }
        return scaphe_trace_batch(run->tracer, run->scene,
                                  &(scaphe_batch){lights, LIGHT_COUNT, .sums = run->sums},
                                  &given->receivers, error);
    default:
        return scaphe_trace(
            run->tracer, run->scene, step == TRACE_SUN ? &given->sun : &given->lamp,
            &given->receivers,
            run->shadows + given->count * (step == TRACE_AGAIN ? 2 : step == TRACE_LAMP), error);
    }
}

static lifetime lifetime_start(const fixture *given, int thread_count, allocation_counts *counts) {
    return (lifetime){given,
                      {.thread_count = thread_count, .allocator = counting_allocator(counts)},
                      .shadows = must_allocate(given->count, 3),
                      .sums = must_allocate(given->count, sizeof(double))};
}

static void lifetime_end(lifetime *run, const allocation_counts *counts) {
    scaphe_scene_destroy(run->scene);
    scaphe_tracer_destroy(run->tracer);
    assert_int_equal(counts->live_blocks, 0);
    free(run->shadows);
    free(run->sums);
}

// A refused change must leave the scene as it was.
static void expect_unchanged_scene(lifetime *run, const lifetime *expected) {
    assert_ok(take_step(run, TRACE_LAMP, &error));
    assert_memory_equal(run->shadows, expected->shadows, 2 * run->given->count);
}

static void fail_each_allocation(const fixture *given, int thread_count) {
    allocation_counts unhindered = {0};
    lifetime expected = lifetime_start(given, thread_count, &unhindered);
    for (int step = 0; step < STEPS; step++) {
        assert_ok(take_step(&expected, step, &error));
    }
    assert_true(unhindered.calls > 0);
    for (size_t failing = 1; failing <= unhindered.calls; failing++) {
        allocation_counts counts = {.failing_call = failing};
        lifetime run = lifetime_start(given, thread_count, &counts);
        int refusals = 0;
        for (int step = 0; step < STEPS; step++) {
            scaphe_error refusal = {0};
            if (take_step(&run, step, &refusal) == SCAPHE_OK) {
                continue;
            }
            refusals++;
            assert_int_equal(refusal.status, SCAPHE_OUT_OF_MEMORY);
            assert_contains(refusal.message, "memory");
            if (step == MOVE || step == PLACE) {
                expect_unchanged_scene(&run, &expected);
            }
            assert_ok(take_step(&run, step, &error));
        }
        assert_int_equal(refusals, counts.calls >= failing);
        assert_memory_equal(run.shadows, expected.shadows, 3 * given->count);
        assert_memory_equal(run.sums, expected.sums, given->count * sizeof(double));
        lifetime_end(&run, &counts);
    }
    lifetime_end(&expected, &unhindered);
}

static void every_refusal_is_an_error_that_can_be_retried(void **state) {
    (void)state;
    fixture *small = fixture_create(8, 20), *large = fixture_create(30, with_effort(4000));
    fail_each_allocation(small, 1);
    fail_each_allocation(large, 3);
    fixture_free(small);
    fixture_free(large);
}

static void a_warm_frame_allocates_nothing(void **state) {
    (void)state;
    fixture *given = fixture_create(100, with_effort(40000));
    allocation_counts counts = {0};
    lifetime run = lifetime_start(given, 3, &counts);
    for (int step = 0; step < STEPS; step++) {
        assert_ok(take_step(&run, step, &error));
    }
    size_t calls = 0;
    for (int frame = 0; frame < 4; frame++) {
        for (int step = TRACE_SUN; step < STEPS; step++) {
            assert_ok(take_step(&run, step, &error));
        }
        // The first is the first to see the sun on the changed scene.
        calls = frame == 0 ? counts.calls : calls;
        assert_int_equal(counts.calls, calls);
    }
    lifetime_end(&run, &counts);
    fixture_free(given);
}

static size_t peak_for_suns(const fixture *given, size_t sun_count) {
    allocation_counts counts = {0};
    lifetime run = lifetime_start(given, 1, &counts);
    assert_ok(take_step(&run, CREATE_TRACER, &error));
    assert_ok(take_step(&run, CREATE_SCENE, &error));
    scaphe_light *suns = must_allocate(sun_count, sizeof *suns);
    for (size_t i = 0; i < sun_count; i++) {
        suns[i] = sun_towards((vec3d){sin((double)i), cos((double)i), 1});
    }
    scaphe_batch batch = {suns, sun_count, .sums = run.sums};
    assert_ok(scaphe_trace_batch(run.tracer, run.scene, &batch, &given->receivers, &error));
    free(suns);
    lifetime_end(&run, &counts);
    return counts.peak_bytes;
}

static void memory_does_not_grow_with_the_lights(void **state) {
    (void)state;
    fixture *given = fixture_create(8, 4);
    size_t some = peak_for_suns(given, 10000);
    assert_in_range(peak_for_suns(given, 30000), 0, some + some / 10);
    fixture_free(given);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_refusal_is_an_error_that_can_be_retried),
        cmocka_unit_test(a_warm_frame_allocates_nothing),
        cmocka_unit_test(memory_does_not_grow_with_the_lights),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
