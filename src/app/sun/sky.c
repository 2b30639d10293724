#include "app/sun/sky.h"

#include "app/progress.h"

#include <stdlib.h>

scaphe_sun sun_at(const sun_list *suns, size_t index) {
    if (suns->directions) {
        return suns->directions[index];
    }
    scaphe_sun sun = {0};
    scaphe_sun_of_step(&suns->site, &suns->period, index, &sun, NULL);
    return sun;
}

static scaphe_status total_directions(const surroundings *world, const sun_list *suns,
                                      scaphe_batch batch, const scaphe_receivers *receivers,
                                      scaphe_error *error) {
    scaphe_light *lights = calloc(suns->count, sizeof *lights);
    double *weights = calloc(suns->count, sizeof *weights);
    for (size_t i = 0; lights && weights && i < suns->count; i++) {
        if (sun_counts(&suns->directions[i])) {
            lights[batch.light_count] = light_of_sun(&suns->directions[i]);
            weights[batch.light_count++] = suns->directions[i].hours;
        }
    }
    batch.lights = lights;
    batch.weights = weights;
    scaphe_status status =
        lights && weights
            ? scaphe_trace_batch(world->tracer, world->casters, &batch, receivers, error)
            : failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory for the directions");
    free(lights);
    free(weights);
    return status;
}

scaphe_status total_sun(const surroundings *world, const sun_list *suns, bool cosine,
                        const scaphe_receivers *receivers, double *totals, scaphe_error *error) {
    progress_bar bar;
    scaphe_progress progress = progress_start(&bar, "Tracing");
    scaphe_status status;
    if (suns->directions) {
        scaphe_batch batch = {.cosine = cosine, .sums = totals, .progress = progress};
        status = total_directions(world, suns, batch, receivers, error);
    } else {
        scaphe_sun_study study = {suns->site, suns->period, cosine, progress};
        status = scaphe_sun_hours(world->tracer, world->casters, &study, receivers, totals, error);
    }
    progress_finish(&bar);
    return status;
}
