// Where receivers are few and prepared triangles many, each receiver walks the hierarchy alone.
#ifndef SCAPHE_TRACE_KERNEL_RAYS_H
#define SCAPHE_TRACE_KERNEL_RAYS_H

#include "trace/kernel/slab.h"

// Runs from the receiver towards the light, one unit of z for each unit of time.
typedef struct ray {
    const slab_tree *slab;
    const receiver_rows *rows;
    unsigned lane;
    light_box seen;
    float from_low[3], from_high[3]; // the receiver, nudged so as to widen a box
    float time_per_unit[3];
    float end_time;
} ray;

// The nudge makes a ray that runs along a box's side count as inside it, for longer than any ray
// lasts, and outweighs a slope too small to invert.
static ray ray_of(const slab_tree *slab, const receiver_rows *rows, unsigned lane) {
    const light_face *face = slab->face;
    float u = rows->u[lane], v = rows->v[lane], z = rows->position[2][lane];
    ray made = {slab, rows, lane, widened(face, (light_box){u, v, u, v, z}, fabsf(z))};
    float slope[3] = {face->is_sun ? (float)face->shear[0] : u,
                      face->is_sun ? (float)face->shear[1] : v, 1};
    for (int axis = 0; axis < 3; axis++) {
        float position = rows->position[axis][lane];
        float nudge = axis < 2 ? fabsf(position) * 4 * EPSILON + 0x1p-60F : 0;
        made.from_low[axis] = position + nudge;
        made.from_high[axis] = position - nudge;
        made.time_per_unit[axis] = fabsf(slope[axis]) > 0x1p-120F ? 1 / slope[axis] : 0x1p120F;
    }
    made.end_time = face->is_sun ? 0x1p58F : z - face->light[2];
    return made;
}

// Each time errs by at most 6 epsilon of itself.
INLINE unsigned children_met(const ray *path, const box_node *node,
                             const local_placement *placement) {
    unsigned met = 0;
    FOR_EACH_PART (lane) {
        extent bounds = child_extents(path->slab->face, node, placement, lane);
        wide enter = wide_splat(0), leave = wide_splat(path->end_time);
        _Pragma("GCC unroll 3") for (int axis = 0; axis < 3; axis++) {
            wide a = (path->from_low[axis] - bounds.low[axis]) * path->time_per_unit[axis];
            wide b = (path->from_high[axis] - bounds.high[axis]) * path->time_per_unit[axis];
            enter = wide_max(enter, wide_min(a, b));
            leave = wide_min(leave, wide_max(a, b));
        }
        met |= mask_bits(wide_at_most(enter, leave * (1 + 16 * EPSILON))) << lane;
    }
    return met & node->used;
}

// A prepared cluster in the scene's coordinates, which are put in `placed` if need be.
INLINE const cluster *cluster_of(const instance *copy, uint32_t index, cluster *placed,
                                 frusta *shadows, unsigned *lanes) {
    const prepared_mesh *mesh = copy->mesh;
    *lanes = (1U << min_size(LANES, mesh->triangle_count - (size_t)index * LANES)) - 1;
    shadows->cutouts = mesh->cutouts ? mesh->cutouts[index] : NULL;
    if (!copy->is_placed) {
        return &mesh->clusters[index];
    }
    place_cluster(&copy->placement, &mesh->clusters[index], placed);
    return placed;
}

static bool cluster_blocks_ray(const ray *path, const instance *copy, uint32_t index) {
    const slab_tree *slab = path->slab;
    cluster placed;
    frusta shadows;
    unsigned lanes;
    const cluster *in_scene = cluster_of(copy, index, &placed, &shadows, &lanes);
    lanes &= project_triangles(slab->face, in_scene, &shadows.of);
    lanes &= casters_reaching(&shadows.of.seen, path->seen);
    if (!lanes) {
        return false;
    }
    lanes = set_frusta(slab->face, slab->reach, &shadows, lanes);
    verdict floats = test_frustum(&shadows, -1, path->rows, (int)path->lane);
    FOR_EACH_BIT (i, floats.maybe & lanes) {
        verdict on_one = {1U << path->lane, (floats.surely >> i & 1) << path->lane};
        if ((on_one.surely && !cutout_of(&shadows, i)) ||
            settle(slab->job->scene, slab->face, &shadows, i, path->rows, on_one)) {
            return true;
        }
    }
    return false;
}

// `copy` is NULL among the nodes over the instances.
static bool node_blocks_ray(const ray *path, const instance *copy, uint32_t index) {
    const scaphe_scene *scene = path->slab->job->scene;
    const box_node *node = copy ? &copy->mesh->nodes[index] : &scene->instance_nodes[index];
    unsigned met = copy && copy->is_placed ? children_met(path, node, &copy->placement)
                                           : children_met(path, node, NULL);
    FOR_EACH_BIT (i, met) {
        uint32_t child = node->child[i];
        if (!(node->leaves >> i & 1) ? node_blocks_ray(path, copy, child)
            : copy                   ? cluster_blocks_ray(path, copy, child)
                                     : node_blocks_ray(path, &scene->instances[child], 0)) {
            return true;
        }
    }
    return false;
}

static void trace_rays(slab_tree *slab) {
    if (!slab->is_sorted) {
        sort_slab(slab);
    }
    for (size_t i = 0; i < slab->packet_count; i++) {
        if (!slab->states[i / LANES].is_read) {
            read_group(slab, i / LANES);
        }
        uint32_t *live = &slab->live[i];
        FOR_EACH_BIT (lane, *live) {
            COUNT(rays, 1);
            ray path = ray_of(slab, &slab->rows[i], lane);
            *live &= ~((unsigned)node_blocks_ray(&path, NULL, 0) << lane);
        }
    }
    fit_slab(slab);
}

#endif
