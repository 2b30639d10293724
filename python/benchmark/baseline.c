// The benchmark's C side: the calls that Python makes, timed inside C on the same arrays.
#include <scaphe/scaphe.h>

#include "render/clock.h"

#include <stdlib.h>
#include <string.h>

// One sun gives flags, and more give sums. Returns the milliseconds, or -1 after a failure.
SCAPHE_API double baseline_time(scaphe_tracer *tracer, const scaphe_scene *scene,
                                const float *points, const float *normals, size_t point_count,
                                const double *suns, size_t sun_count, void *answers);

double baseline_time(scaphe_tracer *tracer, const scaphe_scene *scene, const float *points,
                     const float *normals, size_t point_count, const double *suns, size_t sun_count,
                     void *answers) {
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
    scaphe_status status = sun_count == 1
                               ? scaphe_trace(tracer, scene, lights, &receivers, answers, NULL)
                               : scaphe_trace_batch(tracer, scene, &batch, &receivers, NULL);
    double elapsed = clock_milliseconds() - start;
    free(lights);
    return status ? -1 : elapsed;
}
