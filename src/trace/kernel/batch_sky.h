// One receiver against many suns. Seen from the receiver, a triangle covers a part of the sky that
// three planes bound, just as its shadow from a point light is. Whether the receiver touches the
// triangle does not depend on the sun.
#ifndef SCAPHE_TRACE_KERNEL_BATCH_SKY_H
#define SCAPHE_TRACE_KERNEL_BATCH_SKY_H

#include "trace/kernel/batch_walk.h"

// Lines in the sky --------------------------------------------------------------------------------

// a u + b v + c
typedef struct sky_line {
    wide a, b, c;
} sky_line;

INLINE sky_line sky_line_of(float a, float b, float c) {
    return (sky_line){wide_splat(a), wide_splat(b), wide_splat(c)};
}

// A sun is maybe inside if it scores 0 or more on every line, and surely if more than `sure`.
INLINE verdict suns_inside(const sky_line *lines, int count, float sure, const sun_packet *suns) {
    verdict result = {0, 0};
    FOR_EACH_PART (lane) {
        wide u = wide_load(suns->u + lane), v = wide_load(suns->v + lane), least = {0};
        _Pragma("GCC unroll 3") for (int i = 0; i < count; i++) {
            wide score = wide_fma(lines[i].a, u, wide_fma(lines[i].b, v, lines[i].c));
            least = i ? wide_min(least, score) : score;
        }
        result.maybe |= mask_bits(wide_at_most(wide_splat(0), least)) << lane;
        result.surely |= mask_bits(wide_less(wide_splat(sure), least)) << lane;
    }
    return result;
}

// Which packets may have a sun inside, and which surely have all. Rounding is monotonic, so each
// sun scores between its box's worst corner and its best.
INLINE verdict packets_inside(const sky_line *lines, int count, float sure,
                              const light_boxes *packets) {
    verdict result = {0, 0};
    FOR_EACH_PART (lane) {
        wide_box suns = wide_box_load(packets, lane);
        wide best = {0}, worst = {0};
        _Pragma("GCC unroll 3") for (int i = 0; i < count; i++) {
            wide a = lines[i].a, low = wide_fma(lines[i].b, suns.low_v, lines[i].c);
            wide high = wide_fma(lines[i].b, suns.high_v, lines[i].c);
            wide most = wide_max(low, high), least = wide_min(low, high);
            most = wide_max(wide_fma(a, suns.low_u, most), wide_fma(a, suns.high_u, most));
            least = wide_min(wide_fma(a, suns.low_u, least), wide_fma(a, suns.high_u, least));
            best = i ? wide_min(best, most) : most;
            worst = i ? wide_min(worst, least) : least;
        }
        result.maybe |= mask_bits(wide_at_most(wide_splat(0), best)) << lane;
        result.surely |= mask_bits(wide_less(wide_splat(sure), worst)) << lane;
    }
    return result;
}

// Triangles ---------------------------------------------------------------------------------------

__attribute__((noinline)) static double side_exactly(const light_face *eye, const frusta *shadows,
                                                     unsigned lane) {
    triangle one = triangle_at(&shadows->of, lane);
    return is_clear_of(eye, &one, -1, eye->light)  ? 1
           : is_clear_of(eye, &one, 1, eye->light) ? -1
                                                   : 0;
}

// Sets the edges, and returns the wanted lanes that the receiver is clear of.
//
// The products in the normal's components sum to at most `products` in magnitude. Each goes through
// fewer than 16 roundings of 2^-53 on its way into `gap`, where it is multiplied by one coordinate
// of the first corner, seen from the receiver, and by one of the radius.
INLINE unsigned set_sky_part(const light_face *eye, frusta *out, int lane, unsigned wanted) {
    precise3 corners[3], seen[3];
    _Pragma("GCC unroll 3") for (int i = 0; i < 3; i++) {
        corners[i] = precise3_load(out->of.in_face.corner[i], lane);
        seen[i] = seen_from(eye, false, corners[i]);
    }
    precise3 largest = precise3_load(out->of.largest, lane);
    precise shared =
        precise_max(precise_max(largest.x, largest.y), largest.z) * (double)eye->contact;
    const float *own = eye->receiver_radius;
    precise3 radius = {shared + (double)own[0], shared + (double)own[1], shared + (double)own[2]};

    precise3 first = minus(corners[1], corners[0]), second = minus(corners[2], corners[0]);
    precise3 normal = cross(first, second);
    precise first_length = sum_of(magnitudes(first)), second_length = sum_of(magnitudes(second));
    precise products = first_length * second_length, distance = sum_of(magnitudes(seen[0]));
    precise away = dot(normal, seen[0]), gap = precise_abs(away) - dot(magnitudes(normal), radius);
    precise error = 0x1p-49 * products * (distance + sum_of(radius));
    unsigned clear = precise_less_bits(error, gap) & wanted;
    unsigned doubtful = ~precise_less_bits(gap, -error) & ~clear & wanted;
    if (doubtful) {
        precise sides = away;
        FOR_EACH_BIT (i, doubtful) {
            sides[i] = side_exactly(eye, out, (unsigned)lane + i);
            clear |= (unsigned)(sides[i] != 0) << i;
        }
        away = sides;
    }
    set_edges(out, lane, false, seen, away, distance + precise_max(first_length, second_length),
              (receiver_reach){1, 0});
    return clear;
}

// Turns a verdict on one triangle into the suns that it blocks.
__attribute__((noinline)) static unsigned settle_suns(const target_walk *walk,
                                                      const frusta *shadows, unsigned lane,
                                                      const sun_packet *suns, verdict floats) {
    triangle caster = triangle_at(&shadows->of, lane);
    uint32_t cutout = cutout_of(shadows, lane);
    const float *at = walk->face.light;
    receiver_rows receiver;
    for (int axis = 0; axis < 3; axis++) {
        receiver.position[axis][0] = at[axis];
    }
    light_face sun = walk->face;
    sun.is_sun = true;
    unsigned blocked = floats.maybe;
    FOR_EACH_BIT (i, cutout ? blocked : blocked & ~floats.surely) {
        for (int axis = 0; axis < 3; axis++) {
            sun.light[axis] = suns->direction[axis][i];
        }
        bool blocks = floats.surely >> i & 1;
        if (!blocks) {
            int orientation = triangle_orientation(&sun, &caster);
            blocks = orientation && triangle_blocks(&sun, &caster, orientation, at);
        }
        if (blocks && cutout) {
            blocks =
                solid_lanes(&sun, &caster, &walk->scene->cutouts.triangles[cutout], &receiver, 1);
        }
        blocked &= ~((unsigned)!blocks << i);
    }
    return blocked;
}

// Returns the group's packets that stay live.
INLINE unsigned cover_group(target_walk *walk, const frusta *shadows, unsigned lane, unsigned group,
                            unsigned live, unsigned reached) {
    sky_line edges[3];
    _Pragma("GCC unroll 3") for (int i = 0; i < 3; i++) {
        edges[i] = sky_line_of(shadows->edge[i][0][lane], shadows->edge[i][1][lane],
                               shadows->edge[i][2][lane]);
    }
    float sure = shadows->surely_inside[lane];
    unsigned opaque = cutout_of(shadows, lane) ? 0 : ALL_LANES;
    verdict packets = packets_inside(edges, 3, sure, &walk->groups[group]);
    live &= ~(packets.surely & opaque);
    COUNT(batch_groups, 1);
    FOR_EACH_BIT (i, packets.maybe & live & reached) {
        const sun_packet *suns = (const sun_packet *)walk->targets + group * LANES + i;
        uint16_t *lanes = &walk->live[group * LANES + i];
        verdict floats = suns_inside(edges, 3, sure, suns);
        unsigned blocked = floats.maybe &= *lanes;
        COUNT(batch_packets, 1);
        if (__builtin_expect(blocked & ~(floats.surely & opaque), 0)) {
            blocked = settle_suns(walk, shadows, lane, suns, floats);
        }
        *lanes &= (uint16_t)~blocked;
        live &= ~((unsigned)!*lanes << i);
    }
    return live;
}

static unsigned set_sky(const light_face *eye, frusta *shadows, unsigned wanted) {
    unsigned clear = 0;
    COUNT(batch_setups, 1);
    for (int lane = 0; lane < LANES; lane += PRECISE_WIDTH) {
        unsigned part = wanted >> lane & ((1U << PRECISE_WIDTH) - 1);
        clear |= part ? set_sky_part(eye, shadows, lane, part) << lane : 0;
    }
    return clear;
}

// One triangle at a time against 16 suns.
static void cover_many_suns(target_walk *walk, frusta *shadows, unsigned lanes, light_box bounds) {
    const light_boxes *seen = &shadows->of.seen;
    COUNT(batch_many, 1);
    lanes = set_sky(&walk->face, shadows, lanes);
    FOR_EACH_BIT (group, receivers_reached(bounds, walk->root) & walk->live_groups) {
        unsigned live = walk->live_packets[group];
        FOR_EACH_BIT (lane, casters_reaching(seen, light_boxes_get(walk->root, group)) & lanes) {
            unsigned reached = receivers_reached(light_boxes_get(seen, lane), &walk->groups[group]);
            COUNT(batch_triangles, 1);
            if (reached & live) {
                live = cover_group(walk, shadows, lane, group, live, reached);
            }
        }
        set_live_packets(walk, group, live);
    }
}

INLINE verdict triangles_over(const frusta *shadows, float u, float v) {
    verdict result = {0, 0};
    FOR_EACH_PART (lane) {
        wide least = {0};
        _Pragma("GCC unroll 3") for (int i = 0; i < 3; i++) {
            const float(*edge)[LANES] = shadows->edge[i];
            wide score = wide_fma(
                wide_load(edge[0] + lane), wide_splat(u),
                wide_fma(wide_load(edge[1] + lane), wide_splat(v), wide_load(edge[2] + lane)));
            least = i ? wide_min(least, score) : score;
        }
        result.maybe |= mask_bits(wide_at_most(wide_splat(0), least)) << lane;
        result.surely |= mask_bits(wide_less(wide_load(shadows->surely_inside + lane), least))
                         << lane;
    }
    return result;
}

// One sun at a time against 16 triangles.
static void cover_few_suns(target_walk *walk, frusta *shadows, unsigned lanes, const uint32_t *list,
                           size_t count) {
    const sun_packet *packets = walk->targets;
    unsigned reaching = 0, opaque = ALL_LANES;
    for (size_t i = 0; i < count; i++) {
        const sun_packet *suns = &packets[list[i] / LANES];
        float u = suns->u[list[i] % LANES], v = suns->v[list[i] % LANES];
        reaching |= casters_reaching(&shadows->of.seen, (light_box){u, v, u, v, INFINITY});
    }
    COUNT(batch_few_suns, count);
    lanes = lanes & reaching ? set_sky(&walk->face, shadows, lanes & reaching) : 0;
    FOR_EACH_BIT (lane, shadows->cutouts ? lanes : 0) {
        opaque &= ~((unsigned)!!shadows->cutouts[lane] << lane);
    }
    for (size_t i = 0; lanes && i < count; i++) {
        unsigned index = list[i] / LANES, sun = list[i] % LANES;
        verdict floats = triangles_over(shadows, packets[index].u[sun], packets[index].v[sun]);
        unsigned blocked = (unsigned)!!(floats.surely & opaque & lanes) << sun;
        FOR_EACH_BIT (lane, floats.maybe & lanes & ~(floats.surely & opaque)) {
            verdict on_one = {1U << sun, (floats.surely >> lane & 1) << sun};
            blocked = blocked ? blocked : settle_suns(walk, shadows, lane, &packets[index], on_one);
        }
        walk->live[index] &= (uint16_t)~blocked;
        unsigned gone = (unsigned)!walk->live[index] << index % LANES;
        set_live_packets(walk, index / LANES, walk->live_packets[index / LANES] & ~gone);
    }
}

// Lists the live suns in a box, and stops once there are more than `most`.
INLINE size_t list_suns(const target_walk *walk, light_box caster, size_t most, uint32_t *list) {
    const sun_packet *packets = walk->targets;
    uint32_t *end = list;
    FOR_EACH_BIT (group, receivers_reached(caster, walk->root) & walk->live_groups) {
        FOR_EACH_BIT (i,
                      receivers_reached(caster, &walk->groups[group]) & walk->live_packets[group]) {
            unsigned index = group * LANES + i;
            end = emit_lanes(end, suns_in_box(&packets[index], caster) & walk->live[index],
                             index * LANES);
            if (end > list + most) {
                return most + 1;
            }
        }
    }
    return (size_t)(end - list);
}

static void cover_sky(target_walk *walk, const instance *copy, uint32_t index, light_box seen) {
    enum { FEW_SUNS = 64 };
    uint32_t list[FEW_SUNS + LANES];
    size_t most = TUNE("FEW", FEW_SUNS), count = list_suns(walk, seen, most, list);
    if (!count) {
        return;
    }
    cluster placed;
    frusta shadows;
    unsigned lanes;
    COUNT(batch_clusters, 1);
    const cluster *in_scene = cluster_of(copy, index, &placed, &shadows, &lanes);
    lanes &= project_triangles(&walk->face, in_scene, &shadows.of);
    if (count <= most) {
        cover_few_suns(walk, &shadows, lanes, list, count);
    } else {
        cover_many_suns(walk, &shadows, lanes, seen);
    }
}

// A receiver's sky --------------------------------------------------------------------------------

typedef struct sky_receiver {
    float position[3];
    float normal[3]; // as the rule rounds it; zero if it has none
    bool has_normal;
    double unit_normal[3];
} sky_receiver;

__attribute__((noinline)) static unsigned facing_exactly(const float normal[3],
                                                         const sun_packet *suns, unsigned lanes) {
    FOR_EACH_BIT (i, lanes) {
        local_light sun = {SCAPHE_SUN,
                           {suns->direction[0][i], suns->direction[1][i], suns->direction[2][i]}};
        if (!normal_faces_light(&sun, (double[]){normal[0], normal[1], normal[2]}, sun.vector)) {
            lanes &= ~(1U << i);
        }
    }
    return lanes;
}

// Makes live the suns that the receiver faces. With |u|, |v| <= 1, its horizon's score errs by at
// most 4 epsilon of the normal's magnitudes: one each for u or v or the shifted offset, a product
// and two sums. The magnitudes sum to 1 or more, so underflow adds nothing of note.
static void face_sky(target_walk *walk, const sky_patch *patch, const sky_receiver *receiver) {
    float normal[3];
    to_face(&patch->face, receiver->normal, normal);
    float error = 5 * EPSILON * (fabsf(normal[0]) + fabsf(normal[1]) + fabsf(normal[2]));
    sky_line horizon =
        sky_line_of(normal[0], normal[1], receiver->has_normal ? normal[2] + error : 1);
    size_t packet_count = divide_up(patch->sun_count, LANES);
    memset(walk->live, 0xff, packet_count * sizeof *walk->live);
    walk->live[packet_count - 1] >>= packet_count * LANES - patch->sun_count;
    walk->live_groups = (1U << divide_up(packet_count, LANES)) - 1;
    FOR_EACH_BIT (group, walk->live_groups) {
        verdict packets = packets_inside(&horizon, 1, 2 * error, &patch->groups[group]);
        size_t first = (size_t)group * LANES;
        unsigned live = packets.maybe & ((1U << min_size(LANES, packet_count - first)) - 1);
        FOR_EACH_BIT (i, live & ~packets.surely) {
            const sun_packet *suns = &patch->packets[first + i];
            verdict floats = suns_inside(&horizon, 1, 2 * error, suns);
            if (floats.maybe != floats.surely) {
                floats.surely |= facing_exactly(normal, suns, floats.maybe & ~floats.surely);
            }
            walk->live[first + i] &= (uint16_t)floats.surely;
            live &= ~((unsigned)!walk->live[first + i] << i);
        }
        set_live_packets(walk, group, live);
    }
}

// One sum for each lane, and nothing fused, so that every instruction set adds alike.
INLINE void add_suns(const sun_weights *suns, unsigned lit, const double *unit_normal,
                     double sums[LANES]) {
    float shares[LANES];
    FOR_EACH_PART (lane) {
        wide_store(shares + lane,
                   wide_select(mask_from_bits(lit >> lane), wide_splat(1), wide_splat(0)));
    }
    for (int lane = 0; lane < LANES; lane += PRECISE_WIDTH) {
        precise share = precise_load(shares + lane);
        if (unit_normal) {
            precise cosine = doubles_at(suns->unit[0] + lane) * unit_normal[0] +
                             doubles_at(suns->unit[1] + lane) * unit_normal[1] +
                             doubles_at(suns->unit[2] + lane) * unit_normal[2];
            share *= precise_max(cosine, precise_splat(0));
        }
        precise sum = doubles_at(sums + lane) + share * doubles_at(suns->weight + lane);
        memcpy(sums + lane, &sum, sizeof sum);
    }
}

static void record_sky(const batch_job *job, const target_walk *walk, const sky_patch *patch,
                       const sky_receiver *receiver, size_t index) {
    const scaphe_batch *batch = job->batch;
    const double *unit_normal =
        batch->cosine && receiver->has_normal ? receiver->unit_normal : NULL;
    bool is_weighted = batch->sums && (batch->weights || unit_normal);
    uint8_t *row = batch->lit_bits ? lit_row(batch, index) + job->first_light / 8 : NULL;
    double sums[LANES] = {0};
    int count = 0;
    FOR_EACH_BIT (group, walk->live_groups) {
        FOR_EACH_BIT (i, walk->live_packets[group]) {
            const sun_weights *suns = &patch->weights[group * LANES + i];
            unsigned lit = walk->live[group * LANES + i];
            count += __builtin_popcount(lit);
            if (is_weighted) {
                add_suns(suns, lit, unit_normal, sums);
            }
            FOR_EACH_BIT (lane, row ? lit : 0) {
                row[suns->light[lane] / 8] |= (uint8_t)(1 << suns->light[lane] % 8);
            }
        }
    }
    double sum = is_weighted ? 0 : count;
    for (int lane = 0; is_weighted && lane < LANES; lane++) {
        sum += sums[lane];
    }
    if (batch->sums) {
        batch->sums[index] += sum;
    }
}

static sky_receiver read_sky_receiver(const batch_job *job, size_t index) {
    sky_receiver receiver = {0};
    points_to_local(&job->receivers->positions, index, 1, job->scene->origin, receiver.position);
    if (job->receivers->normals.data) {
        double normal[3];
        point_read(&job->receivers->normals, index, normal);
        direction_to_floats(normal, receiver.normal);
        receiver.has_normal = unit_vector(normal, receiver.unit_normal);
    }
    return receiver;
}

static void trace_skies(void *user, size_t task, int worker) {
    (void)worker;
    const batch_job *job = user;
    size_t first = job->first_receiver + task * job->per_task;
    size_t end = min_size(first + job->per_task, job->receivers->positions.count);
    target_walk walk = {job->scene, .visit = cover_sky};
    for (size_t index = first; index < end; index++) {
        sky_receiver receiver = read_sky_receiver(job, index);
        for (size_t i = 0; i < job->patch_count; i++) {
            const sky_patch *patch = &job->patches[i];
            walk.face = patch->face;
            to_face(&patch->face, receiver.position, walk.face.light);
            walk.targets = patch->packets;
            walk.root = &patch->root;
            walk.groups = patch->groups;
            face_sky(&walk, patch, &receiver);
            walk_scene(&walk);
            record_sky(job, &walk, patch, &receiver, index);
        }
    }
}

#endif
