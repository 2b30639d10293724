// Sensors over a view's surfaces under a year's suns, side by side. The view's camera gives only
// the up axis.
#include "embree_suns.h"
#include "measures.h"

#include <scaphe/scaphe_sun.h>

#include <stdlib.h>

enum { HOURS_IN_YEAR = 8760, WAY_COUNT = 6, RAYS_IN_TRIAL = 8000000 };

// A sensor, or a sun with its direction as its position.
typedef struct sample {
    receiver point;
    float normal[3];
    uint64_t key;
} sample;

// Evenly by area, each facing the way that its triangle's winding says.
static sample *lay_sensors(const caster_list *casters, size_t count) {
    caster_list joined = {0};
    scaphe_mesh *plain = must_allocate(casters->count, sizeof *plain);
    for (size_t i = 0; i < casters->count; i++) {
        plain[i] = casters->meshes[i];
        plain[i].cutout = (scaphe_cutout){0};
    }
    casters_add_joined(&joined, plain, casters->count);
    free(plain);
    sample *sensors = must_allocate(count, sizeof *sensors);
    random_state random = {1};
    double total = 0;
    // The first pass only measures the whole area.
    for (size_t pass = 0, laid = 0; pass < 2; pass++) {
        double reached = 0;
        for (size_t triangle = 0; triangle < joined.meshes->triangle_count; triangle++) {
            vec3d corners[3];
            caster_corners(joined.meshes, 0, triangle, corners);
            vec3d normal = vec3d_triangle_normal(corners);
            reached += vec3d_length(normal);
            for (; pass && ((double)laid + 0.5) / (double)count < reached / total; laid++) {
                vec3d position = random_on_triangle(&random, corners);
                sensors[laid].point = receiver_on(corners, position, vec3d_unit(normal));
                vec3d_store_floats(sensors[laid].normal, vec3d_unit(normal));
            }
        }
        total = reached;
    }
    casters_free(&joined);
    return sensors;
}

// Spread evenly over the daylight of a year in The Hague, in order of time.
static scaphe_light *choose_suns(const view *source, size_t count) {
    scaphe_site site = {52.1, 4.3, .up = source->generate ? SCAPHE_UP_Z : SCAPHE_UP_Y};
    size_t per_hour = (count + 4399) / 4400, capacity = HOURS_IN_YEAR * per_hour;
    double new_year = 1735689600;
    scaphe_period year = {new_year, new_year + HOURS_IN_YEAR * 3600.0, 3600.0 / (double)per_hour};
    scaphe_sun *path = must_allocate(capacity, sizeof *path);
    size_t step = 0, daylight = 0;
    must(scaphe_sun_path(&site, &year, &step, path, capacity, &daylight, &error));
    scaphe_light *suns = must_allocate(count, sizeof *suns);
    for (size_t i = 0; i < count; i++) {
        suns[i] = sun_towards(vec3d_load(path[i * daylight / count].direction));
    }
    free(path);
    return suns;
}

static int compare_keys(const void *first, const void *second) {
    uint64_t a = ((const sample *)first)->key, b = ((const sample *)second)->key;
    return (a > b) - (a < b);
}

static void sort_along_morton_curve(sample *samples, size_t count) {
    float reach = 0;
    for (size_t i = 0; i < 3 * count; i++) {
        reach = fmaxf(reach, fabsf(samples[i / 3].point.position[i % 3]));
    }
    for (sample *item = samples; item < samples + count; item++) {
        for (int axis = 0; axis < 3; axis++) {
            uint64_t cell = (uint64_t)((item->point.position[axis] / reach + 1) * 1e6);
            for (int bit = 0; bit < 21; bit++) {
                item->key |= (cell >> bit & 1) << (3 * bit + axis);
            }
        }
    }
    qsort(samples, count, sizeof *samples, compare_keys);
}

// `field` is the offset of three floats within a sample.
static vector_columns columns_of(const sample *samples, size_t count, size_t field) {
    float *numbers = must_allocate(count, sizeof(float[3]));
    for (size_t i = 0; i < 3 * count; i++) {
        numbers[i] = ((const float *)((const char *)&samples[i % count] + field))[i / count];
    }
    return (vector_columns){{numbers, numbers + count, numbers + 2 * count}, count};
}

static vector_columns sorted_directions(const scaphe_light *lights, size_t count) {
    sample *suns = must_allocate(count, sizeof *suns);
    for (size_t i = 0; i < count; i++) {
        vec3d_store_floats(suns[i].point.position, vec3d_load(lights[i].direction));
    }
    sort_along_morton_curve(suns, count);
    vector_columns directions = columns_of(suns, count, offsetof(sample, point.position));
    free(suns);
    return directions;
}

// Tries every way on a sample of the work, and leaves those that are worth a full run.
static size_t choose_ways(embree_study whole, embree_study *ways) {
    contender field[WAY_COUNT];
    embree_study trials[WAY_COUNT];
    for (int i = 0; i < WAY_COUNT; i++) {
        trials[i] = whole;
        trials[i].packets_of_suns = i % 2;
        trials[i].coherent = i / 2 == 0;
        trials[i].packet_width = i / 2 == 2 ? 1 : whole.self->packet_width;
        trials[i].task_step = 1 + whole.origins.count * whole.suns.count / RAYS_IN_TRIAL;
        field[i] = (contender){embree_study_run, &trials[i]};
    }
    race(field, WAY_COUNT, 3);
    size_t count = 0;
    for (int i = 0; i < WAY_COUNT; i++) {
        if (!field[i].dropped) {
            ways[count] = trials[i];
            ways[count++].task_step = 1;
        }
    }
    return count;
}

typedef struct scaphe_study {
    scaphe_tracer *tracer;
    scaphe_scene *scene;
    scaphe_batch batch;
    scaphe_receivers receivers;
} scaphe_study;

static void scaphe_study_run(void *job) {
    const scaphe_study *study = job;
    must(scaphe_trace_batch(study->tracer, study->scene, &study->batch, &study->receivers, &error));
}

static void race_studies(scaphe_study *ours, embree_study theirs, json_t *row) {
    embree_study ways[WAY_COUNT];
    contender field[1 + WAY_COUNT] = {{scaphe_study_run, ours, 0}};
    size_t count = 1 + choose_ways(theirs, ways);
    for (size_t i = 1; i < count; i++) {
        field[i] = (contender){embree_study_run, &ways[i - 1], 1};
    }
    race(field, count, theirs.self->runs);
    double embree_ms = team_best(field, count, 1)->best_ms, lit = 0, differing = 0;
    for (size_t i = 0; i < theirs.origins.count; i++) {
        lit += ours->batch.sums[i];
        differing += fabs(ours->batch.sums[i] - theirs.sums[i]);
    }
    put_count(row, "lit", (size_t)lit);
    put_count(row, "differing", (size_t)differing);
    put_number(row, "study_ms", field->best_ms);
    put_number(row, "embree_study_ms", embree_ms);
    put_number(row, "study_speedup", embree_ms / field->best_ms);
}

static void take(const bench *self, const workload *work, json_t *row) {
    size_t count = self->sensor_count ? (size_t)self->sensor_count : 1000;
    size_t sun_count = self->sun_count ? (size_t)self->sun_count : 4400;
    put_count(row, "sensors", count);
    put_count(row, "suns", sun_count);
    sample *sensors = lay_sensors(&work->casters, count);
    sort_along_morton_curve(sensors, count);
    scaphe_light *suns = choose_suns(work->source, sun_count);
    scaphe_study ours = {self->tracer,
                         casters_create_scene(self->tracer, &work->casters, false),
                         {suns, sun_count, .sums = must_allocate(count, sizeof(double))},
                         {{sensors->point.position, count, sizeof *sensors},
                          {sensors->normal, count, sizeof *sensors}}};
    embree_scene scene = embree_scene_create(self, &work->casters, EMBREE_STATIC);
    embree_study theirs = {self,
                           &scene,
                           columns_of(sensors, count, offsetof(sample, point.lifted)),
                           columns_of(sensors, count, offsetof(sample, normal)),
                           sorted_directions(suns, sun_count),
                           must_allocate(count, sizeof(float))};
    race_studies(&ours, theirs, row);

    free(theirs.origins.axes[0]);
    free(theirs.normals.axes[0]);
    free(theirs.suns.axes[0]);
    free(theirs.sums);
    embree_scene_free(&scene);
    free(ours.batch.sums);
    scaphe_scene_destroy(ours.scene);
    free(suns);
    free(sensors);
}

static const column columns[] = {
    {"triangles", "triangles"},
    {"sensors", "sensors"},
    {"suns", "suns"},
    {"lit", "lit"},
    {"differing", "differ"},
    {"study_ms", "ms", 1},
    {"embree_study_ms", "Embree", 1},
    {"study_speedup", "ratio", 2, true},
    {NULL},
};
const measure sun_study = {take, columns};
