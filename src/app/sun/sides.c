#include "app/sun/sides.h"

#include "core/error.h"

#include <stdlib.h>

enum {
    PROBE_BUDGET = 32768, // shared out by area, beyond one for each face
    MAX_PROBES_PER_FACE = 64,
    QUICK_DIRECTIONS = 4, // these settle most faces
    ALL_DIRECTIONS = 48,
};

// The faces that a round of probing has yet to settle.
typedef struct suspects {
    uint32_t *faces;
    size_t count;
} suspects;

static size_t probe_count(const face_list *list, const face_shape *shape) {
    return (size_t)fmin(MAX_PROBES_PER_FACE, 1 + PROBE_BUDGET * shape->area / list->area);
}

static void spread_over_sky(const scaphe_site *site, scaphe_light *lights, size_t count) {
    for (size_t i = 0; i < count; i++) {
        double altitude = asin(((double)i + 0.5) / (double)count) * 180 / M_PI;
        lights[i] = (scaphe_light){.kind = SCAPHE_SUN};
        scaphe_sky_direction(site, 10 + 360 * golden_fraction(i), altitude, lights[i].direction);
    }
}

// Drops the suspects that see some sky from the side that they look out of now.
static scaphe_status keep_enclosed(const surroundings *world, const face_list *list,
                                   size_t direction_count, suspects *left, scaphe_error *error) {
    sensor_set probes;
    size_t capacity = left->count + PROBE_BUDGET;
    if (sensors_reserve(&probes, capacity, error)) {
        return error->status;
    }
    for (size_t i = 0; i < left->count; i++) {
        face_shape shape = shape_of_face(list, left->faces[i]);
        size_t count = probe_count(list, &shape);
        for (size_t k = 0; k < count; k++) {
            double u = ((double)k + 0.5) / (double)count;
            sensors_add(&probes, point_on_face(&shape, u, golden_fraction(k)), shape.normal);
        }
    }
    scaphe_light lights[ALL_DIRECTIONS];
    spread_over_sky(&world->site, lights, direction_count);
    scaphe_receivers receivers = sensor_receivers(&probes, world);
    scaphe_batch batch = {lights, direction_count, .sums = calloc(capacity, sizeof(double))};
    scaphe_status status =
        batch.sums ? scaphe_trace_batch(world->tracer, world->casters, &batch, &receivers, error)
                   : failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory for the model's faces");
    size_t kept = 0;
    for (size_t i = 0, probe = 0; !status && i < left->count; i++) {
        face_shape shape = shape_of_face(list, left->faces[i]);
        double seen = 0;
        for (size_t end = probe + probe_count(list, &shape); probe < end; probe++) {
            seen += batch.sums[probe];
        }
        left->faces[kept] = left->faces[i];
        kept += seen == 0;
    }
    left->count = kept;
    free(batch.sums);
    sensors_free(&probes);
    return status;
}

static void turn_over(face_list *list, const suspects *chosen) {
    for (size_t i = 0; i < chosen->count; i++) {
        list->faces[chosen->faces[i]].turned ^= true;
    }
}

static scaphe_status turn_enclosed(const surroundings *world, face_list *list, suspects *left,
                                   size_t *turned_count, scaphe_error *error) {
    if (keep_enclosed(world, list, QUICK_DIRECTIONS, left, error) ||
        keep_enclosed(world, list, ALL_DIRECTIONS, left, error)) {
        return error->status;
    }
    *turned_count = left->count;
    turn_over(list, left);
    // Those that see no sky from the back either, such as party walls, keep their front.
    scaphe_status status = keep_enclosed(world, list, ALL_DIRECTIONS, left, error);
    *turned_count -= left->count;
    turn_over(list, left);
    return status;
}

scaphe_status choose_sides(const surroundings *world, side_choice choice, face_list *list,
                           size_t *turned_count, scaphe_error *error) {
    *turned_count = 0;
    if (choice != SIDE_AUTO) {
        for (size_t i = 0; i < list->count; i++) {
            list->faces[i].turned = choice == SIDE_BACK;
        }
        return SCAPHE_OK;
    }
    suspects left = {calloc(list->count, sizeof *left.faces), list->count};
    if (!left.faces) {
        return failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory for the model's faces");
    }
    for (uint32_t i = 0; i < left.count; i++) {
        left.faces[i] = i;
    }
    scaphe_status status = turn_enclosed(world, list, &left, turned_count, error);
    free(left.faces);
    return status;
}
