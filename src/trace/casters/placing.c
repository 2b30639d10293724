#include "trace/casters/placing.h"

#include "core/error.h"
#include "core/numbers.h"

#include <math.h>
#include <string.h>

static local_placement to_local(const scaphe_scene *scene, const mesh_record *mesh,
                                const scaphe_placement *placement) {
    local_placement local;
    for (int i = 0; i < 3; i++) {
        const double *row = placement->m[i], *origin = mesh->origin;
        for (int j = 0; j < 3; j++) {
            local.m[i][j] = (float)row[j];
        }
        local.m[i][3] = (float)(row[3] - scene->origin[i] +
                                (row[0] * origin[0] + row[1] * origin[1] + row[2] * origin[2]));
    }
    return local;
}

static box place_box(const local_placement *placement, box bounds) {
    box placed;
    for (int i = 0; i < 3; i++) {
        const float *row = placement->m[i];
        float least[3], most[3];
        for (int j = 0; j < 3; j++) {
            least[j] = min_float(row[j] * bounds.low[j], row[j] * bounds.high[j]);
            most[j] = max_float(row[j] * bounds.low[j], row[j] * bounds.high[j]);
        }
        placed.low[i] = PLACED_SUM(least[0], least[1], least[2], row[3]);
        placed.high[i] = PLACED_SUM(most[0], most[1], most[2], row[3]);
    }
    return placed;
}

static scaphe_status check_copy(const scaphe_scene *scene, size_t mesh, size_t copy,
                                const local_placement *placement, box bounds, scaphe_error *error) {
    box placed = place_box(placement, bounds);
    for (int axis = 0; scene->meshes[mesh].size.vertices && axis < 3; axis++) {
        if (!(fabs(placed.low[axis] + scene->origin[axis]) <= SCAPHE_MAX_COORDINATE &&
              fabs(placed.high[axis] + scene->origin[axis]) <= SCAPHE_MAX_COORDINATE)) {
            return failure(error, SCAPHE_BAD_ARGUMENT,
                           "mesh %zu: placement %zu puts it beyond the limit of %g", mesh, copy,
                           SCAPHE_MAX_COORDINATE);
        }
    }
    return SCAPHE_OK;
}

scaphe_status placing_accept(scaphe_scene *scene, size_t mesh, const scaphe_placement *placements,
                             size_t count, scaphe_error *error) {
    mesh_record *record = &scene->meshes[mesh];
    scaphe_status status = SCAPHE_OK;
    for (size_t i = 0; !status && i < count; i++) {
        local_placement local = to_local(scene, record, &placements[i]);
        status = check_copy(scene, mesh, i, &local, record->bounds, error);
    }
    if (!status &&
        !buffer_grow(&scene->allocator, &record->placements, count, sizeof *placements)) {
        return failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory for %zu placements", count);
    }
    return status;
}

void placing_store(mesh_record *mesh, const scaphe_placement *placements, size_t count) {
    if (count) {
        memcpy(mesh->placements.data, placements, count * sizeof *placements);
    }
    mesh->placement_count = count;
}

// Instances of prepared meshes --------------------------------------------------------------------

typedef struct instance_arrays {
    instance *instances;
    box_node *nodes;
    sort_item *items;
    box *boxes;
} instance_arrays;

static size_t instance_count_of(const mesh_record *mesh) {
    return mesh->prepared.nodes ? mesh->placement_count : 0;
}

static size_t count_instances(const scaphe_scene *scene) {
    size_t count = scene->fixed.nodes != NULL;
    for (size_t i = 0; i < scene->mesh_count; i++) {
        count += instance_count_of(&scene->meshes[i]);
    }
    return count;
}

static instance_arrays carve_instances(carver *from, size_t count) {
    instance_arrays arrays;
    arrays.instances = carve(from, count, sizeof(instance));
    arrays.nodes = carve(from, count, sizeof(box_node));
    arrays.items = carve(from, count, sizeof(sort_item));
    arrays.boxes = carve(from, count, sizeof(box));
    return arrays;
}

scaphe_status placing_reserve_instances(scaphe_scene *scene, scaphe_error *error) {
    size_t count = count_instances(scene);
    if (count > SCAPHE_MAX_COUNT) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "%zu placements are over the limit of %d", count,
                       SCAPHE_MAX_COUNT);
    }
    carver measure = {0};
    carve_instances(&measure, count);
    return buffer_grow(&scene->allocator, &scene->instance_memory, measure.used, 1)
               ? SCAPHE_OK
               : failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory for %zu placements", count);
}

static void add_instance(scaphe_scene *scene, const instance_arrays *arrays, instance copy) {
    size_t index = scene->instance_count++;
    box bounds = copy.is_placed ? place_box(&copy.placement, copy.mesh->bounds) : copy.mesh->bounds;
    arrays->instances[index] = copy;
    arrays->boxes[index] = bounds;
    arrays->items[index] = item_around(bounds, (uint32_t)index);
    scene->prepared_triangle_count += copy.mesh->triangle_count;
}

void placing_update_instances(job_pool *pool, scaphe_scene *scene) {
    scene->instance_count = scene->prepared_triangle_count = 0;
    carver memory = {scene->instance_memory.data};
    if (!memory.base) {
        return;
    }
    instance_arrays arrays = carve_instances(&memory, count_instances(scene));
    scene->instances = arrays.instances;
    scene->instance_nodes = arrays.nodes;
    if (scene->fixed.nodes) {
        add_instance(scene, &arrays, (instance){.mesh = &scene->fixed});
    }
    for (size_t i = 0; i < scene->mesh_count; i++) {
        const mesh_record *mesh = &scene->meshes[i];
        const scaphe_placement *placements = mesh->placements.data;
        for (size_t copy = 0; copy < instance_count_of(mesh); copy++) {
            local_placement local = to_local(scene, mesh, &placements[copy]);
            add_instance(scene, &arrays, (instance){local, true, &mesh->prepared});
        }
    }
    if (!scene->instance_count) {
        return;
    }
    size_t node_count = hierarchy_build(pool, arrays.items, scene->instance_count, 1, arrays.nodes);
    for (size_t i = 0; i < node_count * LANES; i++) {
        box_node *node = &arrays.nodes[i / LANES];
        if (node->leaves >> i % LANES & 1) {
            node->child[i % LANES] = arrays.items[node->child[i % LANES]].id;
        }
    }
    hierarchy_fit(arrays.nodes, node_count, arrays.boxes);
}

// Copies of moving meshes -------------------------------------------------------------------------

static bool is_copied(const mesh_record *mesh) {
    return mesh->is_moving && mesh->is_placed;
}

// Sums stop growing at a size that is refused anyway, so they cannot wrap.
static soup_size after_copies(soup_size start, const mesh_record *mesh) {
    size_t copies = is_copied(mesh) ? mesh->placement_count : 0;
    return (soup_size){min_size(start.vertices + copies * mesh->size.vertices, SIZE_MAX / 2),
                       min_size(start.triangles + copies * mesh->size.triangles, SIZE_MAX / 2)};
}

scaphe_status placing_reserve_copies(scaphe_scene *scene, scaphe_error *error) {
    soup_size size = scene->first_copy;
    for (size_t i = 0; i < scene->mesh_count; i++) {
        size = after_copies(size, &scene->meshes[i]);
    }
    return local_soup_resize(&scene->allocator, &scene->moving, size, scene->cutouts.triangles,
                             error);
}

typedef struct copying {
    const scaphe_scene *scene;
    const mesh_record *mesh;
} copying;

static void copy_vertices(void *user, size_t first, size_t end) {
    const copying *work = user;
    const mesh_record *mesh = work->mesh;
    const scaphe_placement *placements = mesh->placements.data;
    const float(*from)[3] = mesh->own.vertices.data;
    float(*to)[3] = work->scene->moving.vertices.data;
    size_t per_copy = mesh->size.vertices;
    for (size_t i = first, copy = first / per_copy; i < end; copy++) {
        local_placement local = to_local(work->scene, mesh, &placements[copy]);
        for (; i < min_size(end, (copy + 1) * per_copy); i++) {
            const float *point = from[i - copy * per_copy];
            for (int axis = 0; axis < 3; axis++) {
                const float *row = local.m[axis];
                to[mesh->start.vertices + i][axis] =
                    PLACED_SUM(row[0] * point[0], row[1] * point[1], row[2] * point[2], row[3]);
            }
        }
    }
}

void placing_update_copied_vertices(job_pool *pool, scaphe_scene *scene, size_t mesh) {
    const mesh_record *record = &scene->meshes[mesh];
    job_pool_run_ranges(pool, record->placement_count * record->size.vertices, copy_vertices,
                        &(copying){scene, record});
}

void placing_update_copies(job_pool *pool, scaphe_scene *scene) {
    soup_size start = scene->first_copy;
    for (size_t i = 0; i < scene->mesh_count; i++) {
        mesh_record *mesh = &scene->meshes[i];
        if (!is_copied(mesh)) {
            continue;
        }
        mesh->start = start;
        placing_update_copied_vertices(pool, scene, i);
        scaphe_mesh own = {.indices = mesh->own.indices.data,
                           .triangle_count = mesh->size.triangles};
        for (size_t copy = 0; copy < mesh->placement_count; copy++) {
            local_soup_write_triangles(pool, &scene->moving, start, &own, &scene->cutouts,
                                       mesh->first_cutout);
            start.vertices += mesh->size.vertices;
            start.triangles += mesh->size.triangles;
        }
    }
}
