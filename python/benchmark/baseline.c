// The benchmark's C side: the calls that Python makes, timed inside C on the same arrays.
#include <scaphe/scaphe.h>

#include "render/clock.h"

#include <stdlib.h>
#include <string.h>

typedef struct baseline {
    scaphe_tracer *tracer;
    scaphe_scene *scene;
} baseline;

SCAPHE_API baseline *baseline_create(const float *vertices, size_t vertex_count,
                                     const uint32_t *indices, size_t triangle_count);
SCAPHE_API void baseline_destroy(baseline *side);

// One sun gives flags, and more give sums. Returns the milliseconds, or -1 after a failure.
SCAPHE_API double baseline_time(baseline *side, const float *points, const float *normals,
                                size_t point_count, const double *suns, size_t sun_count,
                                void *answers);

baseline *baseline_create(const float *vertices, size_t vertex_count, const uint32_t *indices,
                          size_t triangle_count) {
    baseline *side = calloc(1, sizeof *side);
    scaphe_mesh mesh = {{vertices, vertex_count}, indices, triangle_count};
    if (side && (scaphe_tracer_create(NULL, &side->tracer, NULL) ||
                 scaphe_scene_create(side->tracer, &mesh, 1, &side->scene, NULL))) {
        baseline_destroy(side);
        return NULL;
    }
    return side;
}

void baseline_destroy(baseline *side) {
    scaphe_scene_destroy(side->scene);
    scaphe_tracer_destroy(side->tracer);
    free(side);
}

double baseline_time(baseline *side, const float *points, const float *normals, size_t point_count,
                     const double *suns, size_t sun_count, void *answers) {
    scaphe_light *lights = calloc(sun_count, sizeof *lights);
    if (!lights) {
        return -1;
    }
    for (size_t i = 0; i < sun_count; i++) {
        memcpy(lights[i].direction, suns + 3 * i, sizeof lights[i].direction);
    }
    scaphe_receivers receivers = {{points, point_count}, {normals, point_count}};
    scaphe_batch batch = {lights, sun_count, .sums = answers};
    double start = clock_milliseconds();
    scaphe_status status =
        sun_count == 1 ? scaphe_trace(side->tracer, side->scene, lights, &receivers, answers, NULL)
                       : scaphe_trace_batch(side->tracer, side->scene, &batch, &receivers, NULL);
    double elapsed = clock_milliseconds() - start;
    free(lights);
    return status ? -1 : elapsed;
}
