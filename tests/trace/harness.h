// A tracer for each instruction set, and checks that go through all of them.
#ifndef SCAPHE_TRACE_HARNESS_H
#define SCAPHE_TRACE_HARNESS_H

#include "support/assertions.h"
#include "trace/trial.h"

// Each available instruction set, with one thread and with several. Tracers are kept from test to
// test, so what one call leaves in their scratch memory meets the next.
typedef struct tracer_set {
    scaphe_tracer *items[2 * SCAPHE_ISA_COUNT];
    size_t count;
} tracer_set;

// A cmocka group's set-up and tear-down; the state is a tracer_set.
int start_tracers(void **state);
int stop_tracers(void **state);

// `usual` times the environment's SCAPHE_TEST_EFFORT, which is 1 if unset; at least 1.
size_t with_effort(size_t usual);

// Seeds start from the environment's SCAPHE_TEST_SEED, which is 0 if unset.
uint64_t first_seed(void);

// Traces with every tracer, and fails unless all give the same answers. The caller frees them.
uint8_t *trace_with_all(const tracer_set *tracers, const scaphe_scene *scene,
                        const scaphe_light *light, const scaphe_receivers *receivers);

// The same for a mesh, both prepared and moving.
uint8_t *trace_mesh(const tracer_set *tracers, scaphe_mesh mesh, const scaphe_light *light,
                    const scaphe_receivers *receivers);

// How many receivers of a mesh get the given answer.
size_t count_answers(const tracer_set *tracers, scaphe_mesh mesh, scaphe_light light,
                     const scaphe_receivers *receivers, scaphe_shadow answer);

scaphe_shadow shadow_at(const tracer_set *tracers, scaphe_mesh mesh, scaphe_light light,
                        vec3d point);

// Fails unless the tracers agree with each other on every receiver, and with the oracle on
// `most_judged` of them. Adds each answer that the oracle confirmed to `tally`, if not NULL.
void check_against_oracle(const tracer_set *tracers, const scaphe_scene *scene, const oracle *judge,
                          const scaphe_light *light, const scaphe_receivers *receivers,
                          size_t most_judged, size_t *tally);

// Names the trial in the message of any failure above.
void note_trial(uint64_t seed);

#endif
