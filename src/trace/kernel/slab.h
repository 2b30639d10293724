// The irregular z-buffer of one slab: packets in curve order, 16 to a group, 16 groups to a block.
// A receiver drops out once it is shadowed, and the boxes above it shrink.
#ifndef SCAPHE_TRACE_KERNEL_SLAB_H
#define SCAPHE_TRACE_KERNEL_SLAB_H

#include "trace/kernel/frusta.h"

enum { MAX_SEARCHES = 16 };

typedef struct group_state {
    uint16_t fitted; // the packets that were live when the group's box was made
    bool is_prefetched, is_read;
} group_state;

typedef struct slab_tree {
    const trace_job *job;
    const light_face *face;
    vector_source source;
    slab_range range;
    receiver_bounds region;
    light_box bounds;
    receiver_reach reach;
    size_t packet_count, single_count, group_count;
    bool is_sorted; // put off until some triangle comes near

    packet *packets;
    uint32_t *packet_order;
    uint32_t *singles; // their places in the job's array
    float (*points)[2];
    uint32_t *order, *spare;

    uint32_t *found; // room for find_groups
    receiver_rows *rows;
    uint32_t *live;      // each packet's lanes
    light_boxes *groups; // the packets' boxes
    group_state *states;
    light_boxes *blocks; // the groups' boxes
    light_boxes root;    // the blocks' boxes
} slab_tree;

static void carve_slab(const trace_job *job, carver *from, slab_tree *slab) {
    size_t packets = job->slab_capacity, groups = divide_up(packets, LANES);
    slab->packets = carve(from, packets, sizeof(packet));
    slab->packet_order = carve(from, packets, sizeof(uint32_t));
    slab->groups = carve(from, groups, sizeof(light_boxes));
    slab->live = carve(from, groups * LANES, sizeof(uint32_t));
    slab->states = carve(from, groups, sizeof(group_state));
    slab->blocks = carve(from, divide_up(groups, LANES), sizeof(light_boxes));
    slab->found = carve(from, groups * MAX_SEARCHES + LANES, sizeof(uint32_t));
    slab->singles = carve(from, packets * LANES, sizeof(uint32_t));

    // Sorting is over before any receiver is read into its row.
    carver sorting = *from;
    slab->rows = carve(from, packets, sizeof(receiver_rows));
    slab->points = carve(&sorting, packets * LANES, sizeof(float[2]));
    slab->order = carve(&sorting, packets * LANES, sizeof(uint32_t));
    slab->spare = carve(&sorting, packets * LANES, sizeof(uint32_t));
    from->used = max_size(from->used, sorting.used);
}

static void open_slab(slab_tree *slab, const trace_job *job, slab_range range) {
    slab->job = job;
    slab->face = &job->light.faces[job->regions.face[range.region]];
    slab->source = source_of(job->positions, job->scene->origin);
    slab->range = range;
    slab->region = job->tallies[0][range.region].bounds;
    slab->bounds = light_box_around(slab->face, slab->region);
    slab->reach = (receiver_reach){largest_uv(slab->bounds),
                                   max_float(slab->region.low[2], slab->region.high[2])};
    slab->packet_count = range.packet_count;
    slab->single_count = range.single_count;
    slab->is_sorted = false;
}

// The part of a region's entries that is a slab's, as they go by in pieces.
typedef struct share {
    size_t to_skip, to_take;
} share;

// Returns how many to take from the piece, and moves its start past those to skip.
INLINE size_t take_share(share *left, size_t *first, size_t length) {
    size_t skipped = min_size(left->to_skip, length);
    size_t taken = min_size(left->to_take, length - skipped);
    *left = (share){left->to_skip - skipped, left->to_take - taken};
    *first += skipped;
    return taken;
}

static void collect_packets(slab_tree *slab) {
    const trace_job *job = slab->job;
    share left = {slab->range.first_packet, slab->range.packet_count};
    packet *to = slab->packets;
    for (size_t chunk = 0; left.to_take; chunk++) {
        const uint16_t *starts = job->span_starts[chunk] + slab->range.region;
        for (size_t i = starts[0]; i < starts[1]; i++) {
            span piece = job->spans[chunk * CHUNK_PACKETS + i];
            size_t first = chunk * CHUNK_PACKETS + piece.first;
            size_t taken = take_share(&left, &first, piece.count);
            memcpy(to, job->packets + first, taken * sizeof *to);
            to += taken;
        }
    }
}

static void collect_singles(slab_tree *slab) {
    const trace_job *job = slab->job;
    share left = {slab->range.first_single, slab->range.single_count};
    uint32_t *to = slab->singles;
    for (size_t chunk = 0; left.to_take; chunk++) {
        const uint16_t *starts = job->single_starts[chunk] + slab->range.region;
        size_t first = chunk * CHUNK_RECEIVERS + starts[0];
        size_t taken = take_share(&left, &first, (size_t)(starts[1] - starts[0]));
        for (size_t i = 0; i < taken; i++) {
            *to++ = (uint32_t)(first + i);
        }
    }
    for (size_t i = slab->single_count; i % LANES; i++) {
        slab->singles[i] = slab->singles[i - 1];
    }
    for (size_t first = 0; first < slab->single_count; first += LANES) {
        receiver_rows seen;
        see_singles(slab->face, job->singles, slab->singles + first, &seen);
        for (size_t lane = 0; lane < LANES; lane++) {
            slab->points[first + lane][0] = seen.u[lane];
            slab->points[first + lane][1] = seen.v[lane];
        }
    }
}

static void pack_singles(slab_tree *slab) {
    size_t count = slab->single_count;
    curve_sort(slab->job->curve, (const float(*)[2])slab->points, count, slab->order, slab->spare);
    for (size_t i = 0; i < count; i++) {
        slab->spare[i] = slab->singles[slab->order[i]];
    }
    memcpy(slab->singles, slab->spare, count * sizeof *slab->singles);
    for (size_t first = 0; first < count; first += LANES) {
        receiver_rows seen;
        see_singles(slab->face, slab->job->singles, slab->singles + first, &seen);
        packet *made = &slab->packets[slab->packet_count++];
        set_packet(made, &seen, first_lanes(count - first));
        made->first = (uint32_t)first;
        made->of_singles = true;
    }
}

INLINE unsigned live_packets(const slab_tree *slab, size_t group) {
    unsigned packets = 0;
    FOR_EACH_PART (lane) {
        packets |= mask_bits(wide_nonzero(slab->live + group * LANES + lane)) << lane;
    }
    return packets;
}

// Shrinks the boxes of groups, blocks and the slab to the packets that are still live.
static void fit_slab(slab_tree *slab) {
    size_t block_count = divide_up(slab->group_count, LANES);
    for (size_t block = 0; block < block_count; block++) {
        bool has_changed = false;
        for (size_t i = block * LANES; i < min_size((block + 1) * LANES, slab->group_count); i++) {
            unsigned live = live_packets(slab, i);
            if (live != slab->states[i].fitted) {
                slab->states[i].fitted = (uint16_t)live;
                light_boxes_set(&slab->blocks[block], i % LANES,
                                box_around_receivers(&slab->groups[i], live));
                has_changed = true;
            }
        }
        if (has_changed) {
            light_boxes_set(&slab->root, block,
                            box_around_receivers(&slab->blocks[block], ALL_LANES));
        }
    }
    slab->bounds = box_around_receivers(&slab->root, ALL_LANES);
}

static void clear_boxes(light_boxes *boxes) {
    FOR_EACH_PART (lane) {
        wide_box_store(boxes, lane, wide_box_splat(NO_RECEIVERS));
    }
}

static void sort_slab(slab_tree *slab) {
    collect_packets(slab);
    collect_singles(slab);
    pack_singles(slab);
    size_t count = slab->packet_count;
    for (size_t i = 0; i < count; i++) {
        light_box bounds = slab->packets[i].bounds;
        slab->points[i][0] = bounds.low_u + bounds.high_u;
        slab->points[i][1] = bounds.low_v + bounds.high_v;
    }
    curve_sort(slab->job->curve, (const float(*)[2])slab->points, count, slab->packet_order,
               slab->spare);

    slab->group_count = divide_up(count, LANES);
    clear_boxes(&slab->groups[slab->group_count - 1]);
    memset(slab->live + (slab->group_count - 1) * LANES, 0, LANES * sizeof *slab->live);
    for (size_t i = 0; i < count; i++) {
        const packet *one = &slab->packets[slab->packet_order[i]];
        light_boxes_set(&slab->groups[i / LANES], i % LANES,
                        widened(slab->face, one->bounds, one->largest_z));
        slab->live[i] = one->live;
    }
    memset(slab->states, 0, slab->group_count * sizeof *slab->states);
    clear_boxes(&slab->blocks[(slab->group_count - 1) / LANES]);
    clear_boxes(&slab->root);
    fit_slab(slab);
    slab->is_sorted = true;
}

static void prefetch_group(slab_tree *slab, size_t group) {
    if (group >= slab->group_count || slab->states[group].is_prefetched) {
        return;
    }
    slab->states[group].is_prefetched = true;
    for (size_t i = group * LANES; i < min_size((group + 1) * LANES, slab->packet_count); i++) {
        const packet *one = &slab->packets[slab->packet_order[i]];
        prefetch_run(&slab->source, one->of_singles ? 0 : one->first);
    }
}

static void read_group(slab_tree *slab, size_t group) {
    prefetch_group(slab, group);
    prefetch_group(slab, group + 1);
    for (size_t i = group * LANES; i < min_size((group + 1) * LANES, slab->packet_count); i++) {
        const packet *one = &slab->packets[slab->packet_order[i]];
        if (one->of_singles) {
            see_singles(slab->face, slab->job->singles, slab->singles + one->first, &slab->rows[i]);
        } else {
            vector_rows in_scene;
            read_run(&slab->source, one->first, &in_scene);
            see_run(slab->face, &in_scene, &slab->rows[i]);
        }
    }
    slab->states[group].is_read = true;
}

// Lists the groups that each of some boxes of casters may shadow, as group << 16 | box * 16, and
// returns the end of the list. It needs room for all groups, for each box, and 16 more.
INLINE uint32_t *find_groups(const slab_tree *slab, const light_box *boxes, size_t count,
                             uint32_t *pairs) {
    uint32_t block_pairs[(MAX_SEARCHES + 1) * LANES], *blocks_end = block_pairs;
    for (uint32_t i = 0; i < count; i++) {
        blocks_end =
            emit_lanes(blocks_end, receivers_reached(boxes[i], &slab->root), i * LANES, 16);
    }
    for (const uint32_t *pair = block_pairs; pair < blocks_end; pair++) {
        uint32_t block = *pair >> 16, caster = *pair & 0xffff;
        pairs = emit_lanes(pairs, receivers_reached(boxes[caster / LANES], &slab->blocks[block]),
                           block * LANES << 16 | caster, 16);
    }
    return pairs;
}

INLINE unsigned live_packets_reached(const slab_tree *slab, light_box caster, size_t group) {
    unsigned packets = 0;
    FOR_EACH_PART (lane) {
        packets |= mask_bits(may_shadow(wide_box_splat(caster),
                                        wide_box_load(&slab->groups[group], lane)) &
                             wide_nonzero(slab->live + group * LANES + lane))
                   << lane;
    }
    return packets;
}

// A bit for each of the boxes that may shadow a packet that is still live.
static unsigned boxes_reaching_packets(const slab_tree *slab, const light_box *boxes,
                                       size_t count) {
    unsigned reaching = 0;
    const uint32_t *end = find_groups(slab, boxes, count, slab->found);
    for (const uint32_t *pair = slab->found; pair < end; pair++) {
        uint32_t caster = (*pair & 0xffff) / LANES;
        reaching |= (unsigned)(live_packets_reached(slab, boxes[caster], *pair >> 16) != 0)
                    << caster;
    }
    return reaching;
}

// Writes the answers.
static void close_slab(const slab_tree *slab) {
    for (size_t group = 0; slab->is_sorted && group < slab->group_count; group++) {
        size_t end = slab->states[group].is_read ? (group + 1) * LANES : 0;
        for (size_t i = group * LANES; i < min_size(end, slab->packet_count); i++) {
            const packet *one = &slab->packets[slab->packet_order[i]];
            unsigned blocked = one->live & ~slab->live[i];
            if (one->of_singles) {
                FOR_EACH_BIT (lane, blocked) {
                    const single *dark = &slab->job->singles[slab->singles[one->first + lane]];
                    slab->job->shadows[dark->receiver] = SCAPHE_BLOCKED;
                }
            } else if (blocked) {
                darken_run(slab->job, one->first, blocked, SCAPHE_BLOCKED);
            }
        }
    }
}

#endif
