// The third pass: finds a slab's triangles, prepared and moving, and streams them past it.
#ifndef SCAPHE_TRACE_KERNEL_TRACE_SLAB_H
#define SCAPHE_TRACE_KERNEL_TRACE_SLAB_H

#include "trace/kernel/rays.h"
#include "trace/kernel/stream.h"

// With more than these for each packet, single rays cost less than streaming.
enum { CLUSTERS_PER_PACKET = 32, CANDIDATES_PER_PACKET = 6 };

enum { DEPTH_LAYERS = 16 };

typedef struct candidate {
    light_box seen;
    branch at;
} candidate;

typedef struct slab_worker {
    stream *flow;
    candidate *candidates;
    uint32_t *order;
    size_t candidate_count;
    size_t room;         // for nodes and candidates
    size_t cluster_room; // for the clusters below the candidates
} slab_worker;

static slab_worker carve_slab_worker(const trace_job *job, carver *from) {
    slab_worker worker = {.flow = carve(from, 1, sizeof(stream))};
    size_t most =
        job->scene->instance_count ? job->slab_capacity * CANDIDATES_PER_PACKET + LANES : 0;
    worker.candidates = carve(from, most, sizeof(candidate));
    worker.order = carve(from, most, sizeof(uint32_t));
    carve_slab(job, from, worker.flow ? &worker.flow->slab : &(slab_tree){0});
    return worker;
}

// Lists the lowest nodes whose boxes reach the slab's, and any clusters above them. Returns false
// if they are too many.
static bool list_candidates(slab_worker *worker, branch at) {
    const slab_tree *slab = &worker->flow->slab;
    const box_node *node = node_at(slab->job->scene, at);
    light_boxes seen;
    unsigned children = see_children(slab->face, at, node, slab->bounds, &seen);
    bool is_low = at.copy && node->count <= LANES * LANES;
    size_t reached = (size_t)__builtin_popcount(children);
    size_t clusters = is_low ? reached * node->count / (size_t)__builtin_popcount(node->used) : 0;
    if (reached > worker->room || clusters > worker->cluster_room) {
        return false;
    }
    worker->room -= reached;
    worker->cluster_room -= clusters;
    FOR_EACH_BIT (i, children) {
        branch child = child_at(slab->job->scene, at, node, i);
        bool is_small_mesh = !at.copy && child.copy && child.copy->mesh->nodes->count <= LANES;
        if (is_low || child.is_cluster || is_small_mesh) {
            worker->candidates[worker->candidate_count++] =
                (candidate){light_boxes_get(&seen, i), child};
        } else if (!list_candidates(worker, child)) {
            return false;
        }
    }
    return true;
}

INLINE size_t layer_of(const candidate *one, float nearest, float scale) {
    return (size_t)(int)((one->seen.z - nearest) * scale);
}

// Roughly nearest first, so that hidden clusters find their receivers gone. Within a layer they
// keep the hierarchy's order, which is that of memory.
static void order_candidates(slab_worker *worker) {
    const candidate *candidates = worker->candidates;
    float nearest = INFINITY, farthest = -INFINITY;
    for (size_t i = 0; i < worker->candidate_count; i++) {
        nearest = min_float(nearest, candidates[i].seen.z);
        farthest = max_float(farthest, candidates[i].seen.z);
    }
    float scale = (DEPTH_LAYERS - 0.01F) / max_float(farthest - nearest, 0x1p-100F);
    uint32_t next[DEPTH_LAYERS + 1] = {0};
    for (size_t i = 0; i < worker->candidate_count; i++) {
        next[layer_of(&candidates[i], nearest, scale) + 1]++;
    }
    for (int layer = 1; layer < DEPTH_LAYERS; layer++) {
        next[layer] += next[layer - 1];
    }
    for (uint32_t i = 0; i < worker->candidate_count; i++) {
        worker->order[next[layer_of(&candidates[i], nearest, scale)]++] = i;
    }
}

INLINE void prefetch_branch(const scaphe_scene *scene, branch at) {
    const char *memory = at.is_cluster ? (const char *)&at.copy->mesh->clusters[at.index]
                                       : (const char *)node_at(scene, at);
    _Pragma("GCC unroll 9") for (size_t line = 0; line < sizeof(cluster); line += CACHE_LINE) {
        __builtin_prefetch(memory + line);
    }
}

// Streams all below up to 16 branches that reaches a live packet.
static void stream_branches(stream *flow, const branch *branches, const light_box *boxes,
                            size_t count) {
    const slab_tree *slab = &flow->slab;
    const scaphe_scene *scene = slab->job->scene;
    unsigned wanted =
        slab->is_sorted ? boxes_reaching_packets(slab, boxes, count) : (1U << count) - 1;
    FOR_EACH_BIT (i, wanted) {
        prefetch_branch(scene, branches[i]);
    }
    FOR_EACH_BIT (i, wanted) {
        branch at = branches[i];
        if (at.is_cluster) {
            stream_cluster(flow, see_cluster(slab->face, at, next_held(flow)));
            continue;
        }
        const box_node *node = node_at(scene, at);
        light_boxes seen;
        branch children[LANES];
        light_box child_boxes[LANES];
        size_t child_count = 0;
        FOR_EACH_BIT (lane, see_children(slab->face, at, node, slab->bounds, &seen)) {
            children[child_count] = child_at(scene, at, node, lane);
            child_boxes[child_count++] = light_boxes_get(&seen, lane);
        }
        stream_branches(flow, children, child_boxes, child_count);
    }
}

static void stream_prepared(slab_worker *worker) {
    stream *flow = worker->flow;
    slab_tree *slab = &flow->slab;
    size_t packets = slab->packet_count + divide_up(slab->single_count, LANES);
    worker->room = packets * CANDIDATES_PER_PACKET + LANES;
    worker->cluster_room = packets * CLUSTERS_PER_PACKET + LANES;
    if (!list_candidates(worker, (branch){0})) {
        trace_rays(slab);
        return;
    }
    order_candidates(worker);
    for (size_t first = 0; first < worker->candidate_count && !is_all_dark(flow);
         first += MAX_SEARCHES) {
        branch branches[MAX_SEARCHES];
        light_box boxes[MAX_SEARCHES];
        size_t count = min_size(MAX_SEARCHES, worker->candidate_count - first);
        for (size_t i = 0; i < count; i++) {
            branches[i] = worker->candidates[worker->order[first + i]].at;
            boxes[i] = worker->candidates[worker->order[first + i]].seen;
        }
        stream_branches(flow, branches, boxes, count);
    }
}

enum { WAITING_CLUSTERS = 8 };

// Gathers all the corners first, so that their cache misses overlap. `triangles` has room to fill
// its last cluster.
static void stream_some_moving(stream *flow, uint32_t *triangles, size_t count) {
    const local_soup *soup = &flow->slab.job->scene->moving;
    const uint32_t *cutouts = soup->cutouts.data;
    for (size_t i = count; i % LANES; i++) {
        triangles[i] = triangles[0];
    }
    cluster in_scene[WAITING_CLUSTERS];
    for (size_t first = 0; first < count; first += LANES) {
        gather_cluster(soup, &triangles[first], 0, &in_scene[first / LANES]);
    }
    for (size_t first = 0; first < count; first += LANES) {
        frusta *shadows = next_held(flow);
        shadows->cutouts = cutouts ? shadows->own_cutouts : NULL;
        for (size_t lane = 0; cutouts && lane < LANES; lane++) {
            shadows->own_cutouts[lane] = cutouts[triangles[first + lane]];
        }
        unsigned lanes = first_lanes(count - first);
        stream_cluster(flow, lanes & project_triangles(flow->slab.face, &in_scene[first / LANES],
                                                       &shadows->of));
    }
}

static void stream_moving(stream *flow, uint32_t region) {
    enum { WAITING = WAITING_CLUSTERS * LANES };
    const trace_job *job = flow->slab.job;
    const uint32_t *indices = job->scene->moving.indices.data;
    uint32_t triangles[2 * WAITING + 2 * LANES];
    size_t count = 0;
    for (size_t chunk = 0; chunk < job->triangle_chunk_count && !is_all_dark(flow); chunk++) {
        const dealt_cluster *dealt = job->dealt + chunk * job->dealt_per_chunk;
        const uint16_t *starts = job->dealt_starts[chunk];
        for (size_t i = starts[region]; i < starts[region + 1]; i++) {
            uint32_t first = (uint32_t)(chunk * CHUNK_CLUSTERS + dealt[i].cluster) * LANES;
            for (size_t line = 0; line < 3; line++) {
                __builtin_prefetch(indices + 3 * (size_t)first + line * LANES);
            }
            count = (size_t)(emit_lanes(triangles + count, dealt[i].lanes, first, 0) - triangles);
            if (count >= 2 * WAITING) {
                stream_some_moving(flow, triangles, WAITING);
                count -= WAITING;
                memmove(triangles, triangles + WAITING, count * sizeof *triangles);
            }
        }
    }
    for (size_t done = 0; done < count; done += WAITING) {
        stream_some_moving(flow, triangles + done, min_size(WAITING, count - done));
    }
}

static void trace_slab(void *user, size_t index, int worker_index) {
    const trace_job *job = user;
    slab_worker worker = carve_slab_worker(job, &(carver){worker_memory(job, worker_index)});
    stream *flow = worker.flow;
    flow->held_count = flow->newly_dark = flow->set_up = 0;
    open_slab(&flow->slab, job, job->slabs[index]);
    if (job->scene->instance_count) {
        stream_prepared(&worker);
    }
    stream_moving(flow, job->slabs[index].region);
    test_held(flow);
    close_slab(&flow->slab);
}

#endif
