#include "trace/casters/prepared.h"

#include "core/error.h"
#include "core/numbers.h"
#include "trace/simd/quad.h"

#include <math.h>
#include <string.h>

typedef struct preparation {
    const local_soup *soup;
    prepared_mesh *mesh;
    sort_item *items;
    box *cluster_boxes;
    box_node *nodes; // as many as there could be
} preparation;

// The low bounds are negated, so that maxima widen both. The fourth lanes mean nothing.
typedef struct quad_box {
    quad low, high;
} quad_box;

static quad_box no_corners(void) {
    return (quad_box){(quad){0} - INFINITY, (quad){0} - INFINITY};
}

static quad_box with_corner(quad_box bounds, const float *corner) {
    quad point;
    memcpy(&point, corner, sizeof point);
    return (quad_box){quad_max(bounds.low, -point), quad_max(bounds.high, point)};
}

static box plain_box(quad_box bounds) {
    quad low = -bounds.low, high = bounds.high;
    return (box){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

static void make_items(void *user, size_t first, size_t end) {
    const preparation *work = user;
    const local_soup soup = *work->soup;
    for (size_t triangle = first; triangle < end; triangle++) {
        quad_box bounds = no_corners();
        for (int corner = 0; corner < 3; corner++) {
            bounds = with_corner(bounds, local_soup_corner(&soup, triangle, corner));
        }
        work->items[triangle] = item_around(plain_box(bounds), (uint32_t)triangle);
    }
}

static void fill_cluster(const preparation *work, size_t index) {
    const local_soup soup = *work->soup;
    const uint32_t *cutouts = soup.cutouts.data;
    cluster *out = &work->mesh->clusters[index];
    quad_box bounds = no_corners();
    for (size_t lane = 0; lane < LANES; lane++) {
        size_t place = min_size(index * LANES + lane, soup.size.triangles - 1);
        uint32_t triangle = work->items[place].id;
        size_t soon = work->items[min_size(place + LANES, soup.size.triangles - 1)].id;
        size_t later = work->items[min_size(place + (size_t)2 * LANES, soup.size.triangles - 1)].id;
        __builtin_prefetch((const uint32_t *)soup.indices.data + 3 * later);
        __builtin_prefetch(local_soup_corner(&soup, soon, 0));
        for (int corner = 0; corner < 3; corner++) {
            const float *point = local_soup_corner(&soup, triangle, corner);
            bounds = with_corner(bounds, point);
            for (int axis = 0; axis < 3; axis++) {
                out->corner[corner][axis][lane] = point[axis];
            }
        }
        if (cutouts) {
            work->mesh->cutouts[index][lane] = cutouts[triangle];
        }
    }
    work->cluster_boxes[index] = plain_box(bounds);
}

static void fill_clusters(void *user, size_t first_triangle, size_t end_triangle) {
    for (size_t i = divide_up(first_triangle, LANES); i < divide_up(end_triangle, LANES); i++) {
        fill_cluster(user, i);
    }
}

// Returns the number of nodes.
static size_t fill_mesh(job_pool *pool, preparation *work) {
    size_t count = work->mesh->triangle_count;
    job_pool_run_ranges(pool, count, make_items, work);
    size_t node_count = hierarchy_build(pool, work->items, count, LANES, work->nodes);
    job_pool_run_ranges(pool, count, fill_clusters, work);
    work->mesh->bounds = hierarchy_fit(work->nodes, node_count, work->cluster_boxes);
    return node_count;
}

static bool prepare(const scaphe_allocator *allocator, job_pool *pool, preparation *work) {
    prepared_mesh *mesh = work->mesh;
    size_t cluster_count = divide_up(mesh->triangle_count, LANES);
    work->items = memory_allocate(allocator, mesh->triangle_count, sizeof(sort_item));
    work->cluster_boxes = memory_allocate(allocator, cluster_count, sizeof(box));
    work->nodes = memory_allocate(allocator, cluster_count, sizeof(box_node));
    mesh->clusters = memory_allocate(allocator, cluster_count, sizeof(cluster));
    if (work->soup->cutouts.data) {
        mesh->cutouts = memory_allocate(allocator, cluster_count, sizeof *mesh->cutouts);
    }
    if (!work->items || !work->cluster_boxes || !work->nodes || !mesh->clusters ||
        (work->soup->cutouts.data && !mesh->cutouts)) {
        return false;
    }
    size_t node_count = fill_mesh(pool, work);
    mesh->nodes = memory_allocate(allocator, node_count, sizeof(box_node));
    if (mesh->nodes) {
        memcpy(mesh->nodes, work->nodes, node_count * sizeof(box_node));
    }
    return mesh->nodes;
}

scaphe_status prepared_mesh_build(const scaphe_allocator *allocator, job_pool *pool,
                                  const local_soup *soup, prepared_mesh *mesh,
                                  scaphe_error *error) {
    *mesh = (prepared_mesh){.triangle_count = soup->size.triangles};
    preparation work = {.soup = soup, .mesh = mesh};
    bool done = !mesh->triangle_count || prepare(allocator, pool, &work);
    memory_release(allocator, work.items);
    memory_release(allocator, work.cluster_boxes);
    memory_release(allocator, work.nodes);
    return done ? SCAPHE_OK
                : failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory to prepare %zu triangles",
                          mesh->triangle_count);
}

void prepared_mesh_carve(job_pool *pool, const local_soup *soup, carver *from,
                         prepared_mesh *mesh) {
    *mesh = (prepared_mesh){.triangle_count = soup->size.triangles};
    size_t cluster_count = divide_up(mesh->triangle_count, LANES);
    preparation work = {soup, mesh, carve(from, mesh->triangle_count, sizeof(sort_item))};
    work.cluster_boxes = carve(from, cluster_count, sizeof(box));
    mesh->nodes = work.nodes = carve(from, cluster_count, sizeof(box_node));
    mesh->clusters = carve(from, cluster_count, sizeof(cluster));
    if (soup->cutouts.data) {
        mesh->cutouts = carve(from, cluster_count, sizeof *mesh->cutouts);
    }
    if (from->base) {
        fill_mesh(pool, &work);
    }
}

void prepared_mesh_release(const scaphe_allocator *allocator, prepared_mesh *mesh) {
    memory_release(allocator, mesh->nodes);
    memory_release(allocator, mesh->clusters);
    memory_release(allocator, mesh->cutouts);
}
