#include "scene/scatter.h"

#include "core/points.h"
#include "scene/bounds.h"
#include "scene/vector.h"

#include <float.h>
#include <stdlib.h>

enum {
    MOST_PROBES = 512,
    SLAB_COUNT = 4096,
    MOST_DECIMALS = 6,
    USUAL_DIGITS = 6,          // significant ones, of printf's %g and of C++ streams
    FEWEST_STEPS_ACROSS = 250, // a coarser lattice was chosen
    REACH = 4,                 // in half steps, like all gaps
    BINS_PER_SIDE = 16,
};

// A smaller gap is the rounding of floats.
#define LEAST_GAP 0.02

typedef struct probe {
    double position[3];
    double key; // its coordinate along the slabs' axis
    double gap; // to the nearest plane, with a sign; REACH if there is none that close
} probe;

// A sample of the points, sorted along their longest axis.
typedef struct survey {
    probe probes[MOST_PROBES];
    size_t count;
    double step;
    scene_bounds bounds;
    int axis;
    double slabs_per_unit;
    uint16_t slab_starts[SLAB_COUNT + 1];
} survey;

static void take_probes(const scaphe_points *points, survey *sample) {
    sample->count = points->count < MOST_PROBES ? points->count : MOST_PROBES;
    sample->bounds = empty_bounds();
    for (size_t i = 0; i < sample->count; i++) {
        // One from each equal share, at varying places so as not to fall in step with a grid.
        size_t first = i * points->count / sample->count;
        size_t share = (i + 1) * points->count / sample->count - first;
        sample->probes[i].gap = REACH;
        point_read(points, first + i * 7919 % share, sample->probes[i].position);
        widen_by_point(&sample->bounds, sample->probes[i].position);
    }
}

static double coordinate_at(const survey *sample, size_t index) {
    return sample->probes[index / 3].position[index % 3];
}

// The coarsest power of ten that all coordinates are multiples of, or 0.
static double step_of_decimals(const survey *sample, double epsilon) {
    double scale = 1;
    int decimals = 0;
    for (size_t i = 0; i < 3 * sample->count; i++) {
        double value = coordinate_at(sample, i), slack = fabs(value) * epsilon;
        for (; fabs(value - round(value * scale) / scale) > slack; scale *= 10) {
            if (++decimals > MOST_DECIMALS) {
                return 0;
            }
        }
        if (slack * scale > 0.1) { // then any number would pass
            return 0;
        }
    }
    return 1 / scale;
}

// The last place of the largest coordinate if none has more than the usual digits, or 0.
static double step_of_digits(const survey *sample) {
    double coarsest = 0;
    for (size_t i = 0; i < 3 * sample->count; i++) {
        double size = fabs(coordinate_at(sample, i));
        double step = size > 0 ? pow(10, ceil(log10(size)) - USUAL_DIGITS) : 0;
        if (step > 0 && fabs(remainder(size, step)) > 1e-6 * step) {
            return 0;
        }
        coarsest = max_double(coarsest, step);
    }
    return coarsest;
}

static double extent_along(const survey *sample, int axis) {
    return sample->bounds.high[axis] - sample->bounds.low[axis];
}

static size_t slab_of(const survey *sample, double coordinate) {
    double slab = (coordinate - sample->bounds.low[sample->axis]) * sample->slabs_per_unit;
    return (size_t)min_double(max_double(slab, 0), SLAB_COUNT - 1);
}

static int compare_probes(const void *left, const void *right) {
    double a = ((const probe *)left)->key, b = ((const probe *)right)->key;
    return (a > b) - (a < b);
}

static void sort_into_slabs(survey *sample) {
    for (int axis = 1; axis < 3; axis++) {
        if (extent_along(sample, axis) > extent_along(sample, sample->axis)) {
            sample->axis = axis;
        }
    }
    sample->slabs_per_unit = SLAB_COUNT / (extent_along(sample, sample->axis) + sample->step);
    for (size_t i = 0; i < sample->count; i++) {
        sample->probes[i].key = sample->probes[i].position[sample->axis];
        sample->slab_starts[slab_of(sample, sample->probes[i].key) + 1]++;
    }
    qsort(sample->probes, sample->count, sizeof(probe), compare_probes);
    for (size_t slab = 0; slab < SLAB_COUNT; slab++) {
        sample->slab_starts[slab + 1] += sample->slab_starts[slab];
    }
}

// The first probe from `from` on that lies within reach of the box, or NULL. `from` may be NULL.
static inline probe *find_probe(survey *sample, const scene_bounds *box, probe *from) {
    double reach = REACH * sample->step / 2;
    size_t first = slab_of(sample, box->low[sample->axis] - reach);
    size_t last = slab_of(sample, box->high[sample->axis] + reach);
    const probe *end = sample->probes + sample->slab_starts[last + 1];
    for (probe *at = from ? from : sample->probes + sample->slab_starts[first]; at < end; at++) {
        bool inside = true;
        for (int axis = 0; axis < 3; axis++) {
            inside &= (at->position[axis] >= box->low[axis] - reach) &
                      (at->position[axis] <= box->high[axis] + reach);
        }
        if (inside) {
            return at;
        }
    }
    return NULL;
}

static void measure_gap(const vec3d corners[3], double step, probe *point) {
    vec3d normal = vec3d_unit(vec3d_triangle_normal(corners));
    vec3d position = vec3d_load(point->position);
    double half_step = (fabs(normal.x) + fabs(normal.y) + fabs(normal.z)) * step / 2;
    double height = vec3d_dot(normal, vec3d_sub(position, corners[0]));
    if (!(fabs(height) < fabs(point->gap) * half_step)) {
        return;
    }
    for (int i = 0; i < 3; i++) {
        vec3d edge = vec3d_sub(corners[(i + 1) % 3], corners[i]);
        vec3d inwards = vec3d_unit(vec3d_cross(normal, edge));
        if (vec3d_dot(inwards, vec3d_sub(position, corners[i])) < -step) {
            return;
        }
    }
    // The sign must not depend on the winding.
    bool reversed = vec3d_dot(normal, (vec3d){1, M_SQRT2, M_PI}) < 0;
    point->gap = (reversed ? -height : height) / half_step;
}

static void survey_copy(survey *sample, const scene_mesh *mesh, const scaphe_placement *placement) {
    for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        vec3d corners[3];
        for (int i = 0; i < 3; i++) {
            corners[i] = position_at(mesh->positions, mesh->indices[3 * triangle + i]);
            corners[i] = placement ? place_point(placement, corners[i]) : corners[i];
        }
        scene_bounds box = {{corners[0].x, corners[0].y, corners[0].z},
                            {corners[0].x, corners[0].y, corners[0].z}};
        for (int i = 1; i < 3; i++) {
            widen_by_point(&box, (double[]){corners[i].x, corners[i].y, corners[i].z});
        }
        for (probe *at = NULL; (at = find_probe(sample, &box, at)); at++) {
            measure_gap(corners, sample->step, at);
        }
    }
}

static void survey_mesh(survey *sample, const scene_mesh *mesh) {
    if (!mesh->placements) {
        survey_copy(sample, mesh, NULL);
        return;
    }
    double corners[8 * 3];
    find_box_corners(mesh, corners);
    for (size_t i = 0; i < mesh->placement_count; i++) {
        scene_bounds box = empty_bounds();
        widen_by_points(&box, corners, 8, &mesh->placements[i]);
        if (find_probe(sample, &box, NULL)) {
            survey_copy(sample, mesh, &mesh->placements[i]);
        }
    }
}

static scatter judge_gaps(const survey *sample) {
    size_t sides[2] = {0}, beyond = 0;
    uint64_t bins = 0;
    for (size_t i = 0; i < sample->count; i++) {
        double gap = sample->probes[i].gap;
        if (fabs(gap) < 1) {
            sides[gap > 0] += fabs(gap) > LEAST_GAP;
            bins |= (uint64_t)1 << lrint((gap + 1) * BINS_PER_SIDE);
        } else {
            beyond += fabs(gap) < REACH;
        }
    }
    // Points in the air would put three times as many beyond the half step as within it.
    size_t close = sides[0] + sides[1], fewer = sides[0] < sides[1] ? sides[0] : sides[1];
    if (close <= 2 * beyond) {
        return (scatter){0};
    }
    return (scatter){sample->step,
                     fewer >= 2 && 8 * fewer >= close && __builtin_popcountll(bins) >= 3 &&
                         extent_along(sample, sample->axis) >= FEWEST_STEPS_ACROSS * sample->step};
}

scatter measure_scatter(const scaphe_receivers *points, const loaded_scene *const *scenes,
                        size_t scene_count) {
    survey sample = {0};
    take_probes(&points->positions, &sample);
    bool narrow = points->positions.type == SCAPHE_FLOAT32;
    sample.step = max_double(step_of_decimals(&sample, narrow ? FLT_EPSILON : DBL_EPSILON),
                             step_of_digits(&sample));
    if (sample.step <= 2 * points->rounded_to) {
        return (scatter){0};
    }
    sort_into_slabs(&sample);
    for (size_t i = 0; i < scene_count; i++) {
        for (size_t mesh = 0; mesh < scenes[i]->mesh_count; mesh++) {
            survey_mesh(&sample, &scenes[i]->meshes[mesh]);
        }
    }
    return judge_gaps(&sample);
}
