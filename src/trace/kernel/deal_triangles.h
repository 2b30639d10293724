// The second pass: lists each moving triangle under the regions that it may shadow.
#ifndef SCAPHE_TRACE_KERNEL_DEAL_TRIANGLES_H
#define SCAPHE_TRACE_KERNEL_DEAL_TRIANGLES_H

#include "trace/kernel/deal_receivers.h"
#include "trace/kernel/triangles.h"

typedef struct triangle_dealer {
    size_t count;
    dealt_cluster *entries;
    uint8_t *places;
} triangle_dealer;

static triangle_dealer carve_triangle_dealer(const trace_job *job, carver *from) {
    triangle_dealer dealer = {0};
    dealer.entries = carve(from, job->dealt_per_chunk + 1, sizeof(dealt_cluster));
    dealer.places = carve(from, job->dealt_per_chunk + 1, 1);
    return dealer;
}

// A bit for each face of a point light's cube whose pyramid some triangle's box may enter.
INLINE unsigned faces_touched(const local_light *light, const cluster *triangles) {
    unsigned faces = 0;
    FOR_EACH_PART (lane) {
        wide low[3], high[3], gap[3];
        _Pragma("GCC unroll 3") for (int axis = 0; axis < 3; axis++) {
            wide a = wide_load(triangles->corner[0][axis] + lane);
            wide b = wide_load(triangles->corner[1][axis] + lane);
            wide c = wide_load(triangles->corner[2][axis] + lane);
            low[axis] = light->vector[axis] - wide_min(wide_min(a, b), c);
            high[axis] = wide_max(wide_max(a, b), c) - light->vector[axis];
            gap[axis] = -wide_min(low[axis], high[axis]);
        }
        _Pragma("GCC unroll 3") for (int axis = 0; axis < 3; axis++) {
            wide least = wide_max(wide_max(gap[(axis + 1) % 3], gap[(axis + 2) % 3]) * 0.999F,
                                  wide_splat(0));
            faces |= (unsigned)(mask_bits(wide_at_most(least, high[axis])) != 0) << 2 * axis;
            faces |= (unsigned)(mask_bits(wide_at_most(least, low[axis])) != 0) << (2 * axis + 1);
        }
    }
    return faces;
}

enum { CLUSTERS_AT_ONCE = 16 };

// A cluster on one face.
typedef struct seen_cluster {
    light_boxes triangles;
    light_box bounds;
    dealt_cluster entry;
    unsigned face;
} seen_cluster;

static void gather_last_cluster(const local_soup *soup, size_t first, cluster *to) {
    uint32_t triangles[LANES];
    for (size_t lane = 0; lane < LANES; lane++) {
        triangles[lane] = (uint32_t)min_size(first + lane, soup->size.triangles - 1);
    }
    gather_cluster(soup, triangles, 0, to);
}

// Returns the end of the list.
INLINE seen_cluster *see_clusters(const trace_job *job, size_t first, size_t count,
                                  seen_cluster *seen) {
    const local_soup *soup = &job->scene->moving;
    cluster in_scene[CLUSTERS_AT_ONCE];
    for (size_t i = 0; i < count; i++) {
        if ((first + i + 1) * LANES <= soup->size.triangles) {
            gather_cluster(soup, NULL, (first + i) * LANES, &in_scene[i]);
        } else {
            gather_last_cluster(soup, (first + i) * LANES, &in_scene[i]);
        }
    }
    for (size_t i = 0; i < count; i++) {
        unsigned lanes = first_lanes(soup->size.triangles - (first + i) * LANES);
        unsigned faces =
            job->light.kind == SCAPHE_SUN ? 1 : faces_touched(&job->light, &in_scene[i]);
        FOR_EACH_BIT (face, faces & job->used_faces) {
            casters triangles;
            unsigned ahead =
                project_triangles(&job->light.faces[face], &in_scene[i], &triangles) & lanes;
            FOR_EACH_PART (lane) {
                wide_box_store(&seen->triangles, lane, wide_box_load(&triangles.seen, lane));
            }
            seen->entry.cluster = (uint16_t)((first + i) % CHUNK_CLUSTERS);
            seen->entry.lanes = (uint16_t)ahead;
            seen++->face = face;
        }
    }
    return seen;
}

INLINE void deal_clusters(const trace_job *job, triangle_dealer *dealer, size_t first,
                          size_t count) {
    seen_cluster seen[CLUSTERS_AT_ONCE * FACE_COUNT];
    uint32_t pairs[CLUSTERS_AT_ONCE * MAX_REGIONS + LANES], *end = pairs; // cluster << 16 | region
    uint32_t seen_count = (uint32_t)(see_clusters(job, first, count, seen) - seen);
    for (uint32_t i = 0; i < seen_count; i++) {
        seen[i].bounds = box_around_casters(&seen[i].triangles, seen[i].entry.lanes);
    }
    for (uint32_t row = 0; row * LANES < (uint32_t)job->regions.region_count; row++) {
        for (uint32_t i = 0; i < seen_count; i++) {
            unsigned regions = receivers_reached(seen[i].bounds, &job->region_boxes[row]);
            end = emit_lanes(end, regions & job->face_regions[seen[i].face][row],
                             i << 16 | row * LANES, 0);
        }
    }
    dealt_cluster *entries = dealer->entries;
    uint8_t *places = dealer->places;
    size_t dealt = dealer->count;
    for (const uint32_t *pair = pairs; pair < end; pair++) {
        const seen_cluster *one = &seen[*pair >> 16];
        uint8_t region = (uint8_t)*pair;
        light_box receivers = light_boxes_get(&job->region_boxes[region / LANES], region % LANES);
        unsigned lanes = casters_reaching(&one->triangles, receivers) & one->entry.lanes;
        entries[dealt] = (dealt_cluster){one->entry.cluster, (uint16_t)lanes};
        places[dealt] = region;
        dealt += lanes != 0;
    }
    dealer->count = dealt;
}

static void deal_triangles(void *user, size_t chunk, int worker) {
    const trace_job *job = user;
    triangle_dealer dealer = carve_triangle_dealer(job, &(carver){worker_memory(job, worker)});
    size_t end =
        min_size((chunk + 1) * CHUNK_CLUSTERS, divide_up(job->scene->moving.size.triangles, LANES));
    for (size_t first = chunk * CHUNK_CLUSTERS; first < end; first += CLUSTERS_AT_ONCE) {
        deal_clusters(job, &dealer, first, min_size(CLUSTERS_AT_ONCE, end - first));
    }
    uint32_t next[MAX_REGIONS + 1];
    find_starts(dealer.places, dealer.count, job->regions.region_count, job->dealt_starts[chunk],
                next);
    dealt_cluster *dealt = job->dealt + chunk * job->dealt_per_chunk;
    for (size_t i = 0; i < dealer.count; i++) {
        dealt[next[dealer.places[i]]++] = dealer.entries[i];
    }
}

#endif
