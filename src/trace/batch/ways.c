// The costs here are rough nanoseconds on one core, fitted to cities, rooms and scanned models.
// Only their ratios matter.
#include "trace/batch/ways.h"

#include "trace/batch/job.h"

typedef struct round_size {
    double receivers, lights, suns;
    double prepared, moving; // triangles
    double spread;           // of the suns: 1 for the whole sky
    double depth;            // how much there is to search: 1 for a city, 0.1 for a box
} round_size;

static round_size measure_round(const batch_job *job) {
    round_size size = {.receivers = (double)job->receivers->positions.count,
                       .lights = (double)job->light_count,
                       .prepared = (double)job->scene->prepared_triangle_count,
                       .moving = (double)job->scene->moving.size.triangles};
    box directions = EMPTY_BOX;
    for (size_t i = 0; i < job->light_count; i++) {
        const scaphe_light *light = &job->batch->lights[job->first_light + i];
        double unit[3];
        if (light->kind == SCAPHE_SUN && unit_vector(light->direction, unit)) {
            box_add_point(&directions, (float[]){(float)unit[0], (float)unit[1], (float)unit[2]});
            size.suns++;
        }
    }
    for (int axis = 0; size.suns && axis < 3; axis++) {
        size.spread += (directions.high[axis] - directions.low[axis]) / 4;
    }
    double levels = ilogb(size.prepared + size.moving + 2) / 16.0;
    size.depth = levels * levels;
    return size;
}

static double cost_of_one_light(round_size size) {
    double search = min_double(150 * size.receivers, 16 * size.prepared);
    return 3000 + search + size.receivers * (4 + 8 * size.depth) + 5 * size.moving;
}

static double cost_of_skies(round_size size) {
    double search = size.depth * (500 + 250 * sqrt(size.suns * size.spread));
    double one_sky = 100 + search + size.suns * 0.8;
    return 150 * size.suns + size.receivers * one_sky +
           (size.lights - size.suns) * cost_of_one_light(size);
}

static double cost_of_blocks(round_size size) {
    double one_light =
        300 + size.receivers * (1 + 3 * size.depth) + 25 * (size.prepared + size.moving);
    return 130 * size.receivers + size.lights * one_light;
}

batch_way fastest_way(const batch_job *job) {
    round_size size = measure_round(job);
    double preparing = job->moving.mesh ? 0 : 400 * size.moving;
    double lights = size.lights * cost_of_one_light(size);
    double skies = preparing + cost_of_skies(size);
    double blocks = preparing + cost_of_blocks(size);
    return lights <= min_double(skies, blocks) ? BY_LIGHTS : skies < blocks ? BY_SKIES : BY_BLOCKS;
}
