#include "trace/harness.h"

#include <inttypes.h>

static uint64_t current_seed;

void note_trial(uint64_t seed) {
    current_seed = seed;
}

int start_tracers(void **state) {
    tracer_set *tracers = *state = must_allocate(1, sizeof *tracers);
    static const int several[SCAPHE_ISA_COUNT] = {0, 2, 7, 3, 2, 3};
    for (int isa = SCAPHE_ISA_COUNT - 1; isa > SCAPHE_ISA_BEST; isa--) {
        for (int i = 0; i < 2 && scaphe_isa_available((scaphe_isa)isa); i++) {
            scaphe_tracer_desc desc = {.thread_count = i ? several[isa] : 1,
                                       .isa = (scaphe_isa)isa};
            assert_ok(scaphe_tracer_create(&desc, &tracers->items[tracers->count++], &error));
        }
    }
    return 0;
}

int stop_tracers(void **state) {
    tracer_set *tracers = *state;
    for (size_t i = 0; i < tracers->count; i++) {
        scaphe_tracer_destroy(tracers->items[i]);
    }
    free(tracers);
    return 0;
}

size_t with_effort(size_t usual) {
    const char *effort = getenv("SCAPHE_TEST_EFFORT");
    return (size_t)fmax(1, (double)usual * (effort ? strtod(effort, NULL) : 1));
}

uint64_t first_seed(void) {
    const char *seed = getenv("SCAPHE_TEST_SEED");
    return seed ? strtoull(seed, NULL, 10) : 0;
}

static void print_vector(const char *name, vec3d vector) {
    print_error("  %-9s %a, %a, %a  (%.9g, %.9g, %.9g)\n", name, vector.x, vector.y, vector.z,
                vector.x, vector.y, vector.z);
}

static void print_question(const scaphe_light *light, const scaphe_receivers *receivers,
                           size_t index) {
    print_error("seed %" PRIu64 ", receiver %zu of %zu, %s, rounded to %a%s\n", current_seed, index,
                receivers->positions.count,
                receivers->positions.type == SCAPHE_FLOAT64 ? "doubles" : "floats",
                receivers->rounded_to, receivers->off_surface ? ", off the surfaces" : "");
    print_vector("position", read_point(&receivers->positions, index, 3));
    if (receivers->normals.data) {
        print_vector("normal", read_point(&receivers->normals, index, 3));
    }
    if (light->kind != SCAPHE_SUN) {
        print_vector("light", vec3d_load(light->position));
    }
    if (light->kind != SCAPHE_POINT) {
        print_vector(light->kind == SCAPHE_SUN ? "sun" : "axis", vec3d_load(light->direction));
    }
}

static uint8_t *trace_with(scaphe_tracer *tracer, const scaphe_scene *scene,
                           const scaphe_light *light, const scaphe_receivers *receivers) {
    size_t count = receivers->positions.count;
    uint8_t *shadows = memset(must_allocate(count, 1), 0xee, count);
    assert_ok(scaphe_trace(tracer, scene, light, receivers, shadows, &error));
    return shadows;
}

static void expect_same(const tracer_set *tracers, const uint8_t *expected,
                        const scaphe_scene *scene, const scaphe_light *light,
                        const scaphe_receivers *receivers) {
    for (size_t t = 1; t < tracers->count; t++) {
        scaphe_tracer *tracer = tracers->items[t];
        uint8_t *shadows = trace_with(tracer, scene, light, receivers);
        for (size_t i = 0; i < receivers->positions.count; i++) {
            if (shadows[i] != expected[i]) {
                print_question(light, receivers, i);
                fail_test("%s on %d threads answers %d, not %d",
                          scaphe_isa_name(scaphe_tracer_isa(tracer)),
                          scaphe_tracer_thread_count(tracer), shadows[i], expected[i]);
            }
        }
        free(shadows);
    }
}

uint8_t *trace_with_all(const tracer_set *tracers, const scaphe_scene *scene,
                        const scaphe_light *light, const scaphe_receivers *receivers) {
    uint8_t *shadows = trace_with(tracers->items[0], scene, light, receivers);
    expect_same(tracers, shadows, scene, light, receivers);
    return shadows;
}

uint8_t *trace_mesh(const tracer_set *tracers, scaphe_mesh mesh, const scaphe_light *light,
                    const scaphe_receivers *receivers) {
    uint8_t *shadows[2];
    for (int moving = 0; moving < 2; moving++) {
        mesh.moving = moving;
        scaphe_scene *scene = NULL;
        assert_ok(scaphe_scene_create(tracers->items[moving], &mesh, 1, &scene, &error));
        shadows[moving] = trace_with_all(tracers, scene, light, receivers);
        scaphe_scene_destroy(scene);
    }
    assert_memory_equal(shadows[0], shadows[1], receivers->positions.count);
    free(shadows[1]);
    return shadows[0];
}

size_t count_answers(const tracer_set *tracers, scaphe_mesh mesh, scaphe_light light,
                     const scaphe_receivers *receivers, scaphe_shadow answer) {
    uint8_t *shadows = trace_mesh(tracers, mesh, &light, receivers);
    size_t count = 0;
    for (size_t i = 0; i < receivers->positions.count; i++) {
        count += shadows[i] == answer;
    }
    free(shadows);
    return count;
}

scaphe_shadow shadow_at(const tracer_set *tracers, scaphe_mesh mesh, scaphe_light light,
                        vec3d point) {
    uint8_t *shadows =
        trace_mesh(tracers, mesh, &light, &(scaphe_receivers){vec3d_points(&point, 1)});
    scaphe_shadow answer = shadows[0];
    free(shadows);
    return answer;
}

static void print_blocker(const oracle_triangle *blocker) {
    print_error("  blocked by triangle %zu of %zu, in a %s%s mesh\n", blocker->index,
                blocker->mesh->triangle_count, blocker->mesh->moving ? "moving" : "prepared",
                blocker->mesh->placements ? ", placed" : "");
    for (int i = 0; i < 3; i++) {
        print_vector("corner", blocker->corners[i]);
    }
}

void check_against_oracle(const tracer_set *tracers, const scaphe_scene *scene, const oracle *judge,
                          const scaphe_light *light, const scaphe_receivers *receivers,
                          size_t most_judged, size_t *tally) {
    uint8_t *shadows = trace_with(tracers->items[0], scene, light, receivers);
    size_t count = receivers->positions.count;
    size_t step = count > most_judged ? (count / most_judged) | 1 : 1; // odd, to meet every lane
    for (size_t i = 0; i < count; i += step) {
        verdict right = oracle_judge(judge, light, receivers, i);
        if (shadows[i] > SCAPHE_OUTSIDE_CONE || !(right.allowed >> shadows[i] & 1)) {
            print_question(light, receivers, i);
            print_vector("origin", judge->origin);
            if (right.blocker) {
                print_blocker(right.blocker);
            }
            fail_test("the tracer answers %d, and the oracle %d", shadows[i],
                      __builtin_ctz(right.allowed));
        }
        if (tally) {
            tally[shadows[i]]++;
        }
    }
    expect_same(tracers, shadows, scene, light, receivers);
    free(shadows);
}
