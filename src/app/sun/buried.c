#include "app/sun/buried.h"

#include "scene/array.h"

#include <stdlib.h>

#define CORNER_SHARE 0.98 // of the way from a cell's centre

// For each suspect cell, its centre and then its corners.
typedef struct probes {
    const double *values;
    sensor_set points;
    uint32_t *sensors; // the cell of each point
    uint8_t *shadows;
    double *totals;
} probes;

// A face that is dark all over has no fringe.
static size_t count_suspects(const sensor_grid *grid, size_t index, const double *values) {
    size_t first = grid->face_starts[index], end = grid->face_starts[index + 1], dark = 0;
    for (size_t i = first; i < end; i++) {
        dark += values[i] == 0;
    }
    return dark < end - first ? dark : 0;
}

static void add_probes(void *user, const grid_cell *cell) {
    probes *list = user;
    for (int i = -1; list->values[cell->index] == 0 && i < cell->corner_count; i++) {
        vec3d spoke = i < 0 ? (vec3d){0} : vec3d_sub(cell->corners[i], cell->centre);
        list->sensors[list->points.count] = (uint32_t)cell->index;
        sensors_add(&list->points, vec3d_along(cell->centre, spoke, CORNER_SHARE), cell->normal);
    }
}

// Keeps one corner in sight for each centre that is not.
static void keep_revealed(probes *list) {
    size_t count = list->points.count;
    uint32_t sensor = UINT32_MAX;
    bool wanted = false;
    list->points.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (list->sensors[i] != sensor) {
            sensor = list->sensors[i];
            wanted = list->shadows[i] == SCAPHE_BLOCKED;
        } else if (wanted && list->shadows[i] == SCAPHE_LIT) {
            wanted = false;
            list->sensors[list->points.count] = sensor;
            sensors_add(&list->points, list->points.positions[i],
                        vec3d_load_floats(list->points.normals[i]));
        }
    }
}

static scaphe_status trace_probes(const surroundings *world, const sun_list *suns, bool cosine,
                                  vec3d eye, probes *list, scaphe_error *error) {
    scaphe_light light = point_light_at(eye);
    scaphe_receivers receivers = sensor_receivers(&list->points, world);
    if (scaphe_trace(world->tracer, world->casters, &light, &receivers, list->shadows, error)) {
        return error->status;
    }
    keep_revealed(list);
    receivers = sensor_receivers(&list->points, world);
    return total_sun(world, suns, cosine, &receivers, list->totals, error);
}

scaphe_status show_buried_cells(const surroundings *world, const sun_list *suns, bool cosine,
                                const sensor_grid *grid, vec3d eye, double *values,
                                scaphe_error *error) {
    size_t suspects = 0;
    for (size_t i = 0; i < grid->faces->count; i++) {
        suspects += count_suspects(grid, i, values);
    }
    size_t capacity = suspects * (1 + MAX_CELL_CORNERS);
    probes list = {
        .values = values,
        .sensors = allocate(capacity, sizeof *list.sensors),
        .shadows = allocate(capacity, sizeof *list.shadows),
        .totals = allocate(suspects, sizeof *list.totals),
    };
    scaphe_status status =
        list.sensors && list.shadows && list.totals
            ? sensors_reserve(&list.points, capacity, error)
            : failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory for the picture");
    for (size_t i = 0; !status && i < grid->faces->count; i++) {
        if (count_suspects(grid, i, values)) {
            grid_visit_face(grid, i, add_probes, &list);
        }
    }
    status = status ? status : trace_probes(world, suns, cosine, eye, &list, error);
    for (size_t i = 0; !status && i < list.points.count; i++) {
        values[list.sensors[i]] = list.totals[i];
    }
    sensors_free(&list.points);
    free(list.sensors);
    free(list.shadows);
    free(list.totals);
    return status;
}
