// Where receivers are few and prepared triangles many, each receiver walks the hierarchy alone.
#ifndef SCAPHE_TRACE_KERNEL_RAYS_H
#define SCAPHE_TRACE_KERNEL_RAYS_H

#include "trace/kernel/branches.h"
#include "trace/kernel/slab.h"

// Runs from the receiver towards the light, one unit of z for each unit of time.
typedef struct ray {
    const slab_tree *slab;
    const receiver_rows *rows;
    unsigned lane;
    float position[3], slope[2];
    float from_low[3], from_high[3]; // the receiver, nudged so as to widen a box
    float time_per_unit[3];
    float end_time;
} ray;

// The nudge makes a ray that runs along a box's side count as inside it, for longer than any ray
// lasts, and outweighs a slope too small to invert.
static ray ray_of(const slab_tree *slab, const receiver_rows *rows, unsigned lane) {
    const light_face *face = slab->face;
    float z = rows->position[2][lane];
    float slope[3] = {face->is_sun ? (float)face->shear[0] : rows->u[lane],
                      face->is_sun ? (float)face->shear[1] : rows->v[lane], 1};
    ray made = {slab, rows, lane, .slope = {slope[0], slope[1]}};
    for (int axis = 0; axis < 3; axis++) {
        float position = made.position[axis] = rows->position[axis][lane];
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

// Which triangles the ray's line may meet, and surely meets, with a corner towards the light. One
// ray does not repay setting up frusta, so it looks at the corners along itself. Of those that it
// surely meets, `facing_on` gets the ones whose normal points on, away from the light.
//
// Take a corner at most M from the receiver on each axis. Its x across the ray errs, in units of
// epsilon M, by 1 for each of two differences, 3 for the slope, 1 for the product and 2 for the
// sum; call that, rounded up to 9, the blur. With r the largest x or y, an edge's two products then
// err by 4 blur (r + blur) in all. Their own roundings add 4 epsilon r r, and r <= 2 M makes that
// less than blur r.
INLINE verdict triangles_met(const ray *path, const cluster *in_scene, unsigned *facing_on) {
    *facing_on = 0;
    const light_face *face = path->slab->face;
    verdict result = {0, 0};
    FOR_EACH_PART (lane) {
        wide x[3], y[3], distance = {0}, across = {0}, nearest = {0};
        _Pragma("GCC unroll 3") for (int i = 0; i < 3; i++) {
            const float(*corner)[LANES] = in_scene->corner[i];
            wide dx = wide_load(corner[face->axis[0]] + lane) - path->position[0];
            wide dy = wide_load(corner[face->axis[1]] + lane) - path->position[1];
            wide dz = wide_load(corner[face->axis[2]] + lane) * face->z_sign - path->position[2];
            x[i] = wide_fma(dz, wide_splat(-path->slope[0]), dx);
            y[i] = wide_fma(dz, wide_splat(-path->slope[1]), dy);
            distance =
                wide_max(distance, wide_max(wide_max(wide_abs(dx), wide_abs(dy)), wide_abs(dz)));
            across = wide_max(across, wide_max(wide_abs(x[i]), wide_abs(y[i])));
            nearest = wide_min(nearest, dz);
        }
        wide blur = wide_fma(distance, wide_splat(9 * EPSILON), wide_splat(UNDERFLOW_ERROR));
        wide error = wide_fma(5 * blur, across + blur, wide_splat(UNDERFLOW_ERROR));
        wide least = {0}, most = {0};
        _Pragma("GCC unroll 3") for (int i = 0; i < 3; i++) {
            wide side = wide_fma(x[i], y[(i + 1) % 3], -(y[i] * x[(i + 1) % 3]));
            least = i ? wide_min(least, side) : side;
            most = i ? wide_max(most, side) : side;
        }
        wide inside = wide_max(least, -most);
        result.maybe |= mask_bits(wide_at_most(-error, inside) & wide_less(nearest, wide_splat(0)))
                        << lane;
        result.surely |= mask_bits(wide_less(error, inside)) << lane;
        *facing_on |= mask_bits(wide_less(error, least)) << lane;
    }
    return result;
}

static bool cluster_blocks_ray(const ray *path, const instance *copy, uint32_t index) {
    const light_face *face = path->slab->face;
    cluster placed;
    unsigned lanes;
    const cluster *in_scene = placed_cluster(copy, index, &placed, &lanes);
    unsigned facing_on;
    verdict floats = triangles_met(path, in_scene, &facing_on);
    FOR_EACH_BIT (lane, floats.maybe & lanes) {
        triangle caster;
        for (int i = 0; i < 3; i++) {
            const float(*corner)[LANES] = in_scene->corner[i];
            to_face(face, (float[]){corner[0][lane], corner[1][lane], corner[2][lane]},
                    caster.corner[i]);
        }
        bool is_met = floats.surely >> lane & 1;
        int side = !is_met ? triangle_orientation(face, &caster) : facing_on >> lane & 1 ? 1 : -1;
        if (is_met ? !is_clear_of(face, &caster, side, path->position) ||
                         (!face->is_sun && triangle_orientation(face, &caster) != side)
                   : !side || !triangle_blocks(face, &caster, side, path->position)) {
            continue;
        }
        uint32_t cutout = copy->mesh->cutouts ? copy->mesh->cutouts[index][lane] : 0;
        if (!cutout ||
            solid_lanes(face, &caster, &path->slab->job->scene->cutouts.triangles[cutout],
                        path->rows, 1U << path->lane)) {
            return true;
        }
    }
    return false;
}

static bool node_blocks_ray(const ray *path, branch at) {
    const scaphe_scene *scene = path->slab->job->scene;
    const box_node *node = node_at(scene, at);
    unsigned met = at.copy && at.copy->is_placed ? children_met(path, node, &at.copy->placement)
                                                 : children_met(path, node, NULL);
    FOR_EACH_BIT (i, met) {
        branch child = child_at(scene, at, node, i);
        if (child.is_cluster ? cluster_blocks_ray(path, child.copy, child.index)
                             : node_blocks_ray(path, child)) {
            return true;
        }
    }
    return false;
}

static void trace_rays(slab_tree *slab) {
    const scaphe_scene *scene = slab->job->scene;
    const instance *only = scene->instance_count == 1 ? scene->instances : NULL;
    if (!slab->is_sorted) {
        sort_slab(slab);
    }
    for (size_t i = 0; i < slab->packet_count; i++) {
        if (!slab->states[i / LANES].is_read) {
            read_group(slab, i / LANES);
        }
        uint32_t *live = &slab->live[i];
        FOR_EACH_BIT (lane, *live) {
            ray path = ray_of(slab, &slab->rows[i], lane);
            *live &= ~((unsigned)node_blocks_ray(&path, (branch){only}) << lane);
        }
    }
    fit_slab(slab);
}

#endif
