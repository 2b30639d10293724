// The third pass: finds a slab's triangles, prepared and moving, and streams them past it.
#ifndef SCAPHE_TRACE_KERNEL_TRACE_SLAB_H
#define SCAPHE_TRACE_KERNEL_TRACE_SLAB_H

#include "trace/kernel/rays.h"
#include "trace/kernel/stream.h"

// With more prepared clusters than this for each packet, single rays cost less than streaming.
enum { CLUSTERS_PER_PACKET = 24, DEPTH_LAYERS = 16 };

typedef struct candidate {
    light_box seen;
    uint32_t instance, cluster;
} candidate;

typedef struct slab_worker {
    stream *flow;
    candidate *candidates;
    uint32_t *order;
    size_t candidate_count;
    size_t budget; // of nodes and clusters
} slab_worker;

static slab_worker carve_slab_worker(const trace_job *job, carver *from) {
    slab_worker worker = {.flow = carve(from, 1, sizeof(stream))};
    size_t most = job->scene->instance_count ? job->slab_capacity * CLUSTERS_PER_PACKET + LANES : 0;
    worker.candidates = carve(from, most, sizeof(candidate));
    worker.order = carve(from, most, sizeof(uint32_t));
    carve_slab(job, from, worker.flow ? &worker.flow->slab : &(slab_tree){0});
    return worker;
}

// Lists the clusters whose boxes reach the slab's. Returns false if they are too many. `copy` is
// NULL among the nodes over the instances.
static bool list_candidates(slab_worker *worker, const instance *copy, uint32_t index) {
    const slab_tree *slab = &worker->flow->slab;
    const scaphe_scene *scene = slab->job->scene;
    const box_node *node = copy ? &copy->mesh->nodes[index] : &scene->instance_nodes[index];
    light_boxes seen;
    unsigned children = project_children(slab->face, node,
                                         copy && copy->is_placed ? &copy->placement : NULL, &seen);
    FOR_EACH_BIT (i, children & casters_reaching(&seen, slab->bounds)) {
        uint32_t child = node->child[i];
        if (!worker->budget--) {
            return false;
        }
        if (!(node->leaves >> i & 1)) {
            if (!list_candidates(worker, copy, child)) {
                return false;
            }
        } else if (copy) {
            worker->candidates[worker->candidate_count++] =
                (candidate){light_boxes_get(&seen, i), (uint32_t)(copy - scene->instances), child};
        } else if (!list_candidates(worker, &scene->instances[child], 0)) {
            return false;
        }
    }
    return true;
}

INLINE size_t layer_of(const candidate *one, float nearest, float scale) {
    return (size_t)(int)((one->seen.z - nearest) * scale);
}

// Roughly nearest first, so that hidden clusters find their receivers gone. Within a layer they keep
// the hierarchy's order, which is that of memory.
static void order_candidates(slab_worker *worker) {
    const candidate *candidates = worker->candidates;
    float nearest = INFINITY, farthest = -INFINITY;
    for (size_t i = 0; i < worker->candidate_count; i++) {
        nearest = min_float(nearest, candidates[i].seen.z);
        farthest = max_float(farthest, candidates[i].seen.z);
    }
    float scale = (TUNE("LAYERS", DEPTH_LAYERS) - 0.01F) / max_float(farthest - nearest, 0x1p-100F);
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

static void stream_candidates(slab_worker *worker, const uint32_t *indices, size_t count) {
    stream *flow = worker->flow;
    const instance *instances = flow->slab.job->scene->instances;
    light_box boxes[MAX_SEARCHES];
    for (size_t i = 0; i < count; i++) {
        boxes[i] = worker->candidates[indices[i]].seen;
    }
    unsigned wanted =
        flow->slab.is_sorted ? boxes_reaching_packets(&flow->slab, boxes, count) : (1U << count) - 1;
    FOR_EACH_BIT(i, wanted) {
        const candidate *next = &worker->candidates[indices[i]];
        const char *memory = (const char *)&instances[next->instance].mesh->clusters[next->cluster];
        for (size_t line = 0; line < sizeof(cluster); line += CACHE_LINE) {
            __builtin_prefetch(memory + line);
        }
    }
    FOR_EACH_BIT(i, wanted) {
        const candidate *next = &worker->candidates[indices[i]];
        cluster placed;
        unsigned lanes;
        const cluster *in_scene =
            cluster_of(&instances[next->instance], next->cluster, &placed, next_held(flow), &lanes);
        stream_cluster(flow, in_scene, lanes);
    }
}

static void stream_prepared(slab_worker *worker) {
    stream *flow = worker->flow;
    slab_tree *slab = &flow->slab;
    worker->budget =
        (slab->packet_count + divide_up(slab->single_count, LANES)) * CLUSTERS_PER_PACKET + LANES;
    if (!list_candidates(worker, NULL, 0)) {
        trace_rays(slab);
        return;
    }
    COUNT(candidates, worker->candidate_count);
    order_candidates(worker);
    for (size_t i = 0; i < worker->candidate_count && !is_all_dark(flow); i += MAX_SEARCHES) {
        stream_candidates(worker, worker->order + i, min_size(MAX_SEARCHES, worker->candidate_count - i));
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
        stream_cluster(flow, &in_scene[first / LANES], (1U << min_size(LANES, count - first)) - 1);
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
    COUNT(packets, flow->slab.packet_count);
    COUNT(singles, flow->slab.single_count);
    if (job->scene->instance_count) {
        stream_prepared(&worker);
    }
    stream_moving(flow, job->slabs[index].region);
    test_held(flow);
    close_slab(&flow->slab);
}

#endif
