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

INLINE void deal_on_face(const trace_job *job, triangle_dealer *dealer, unsigned face,
                         const cluster *in_scene, dealt_cluster all) {
    casters triangles;
    unsigned lanes = project_triangles(&job->light.faces[face], in_scene, &triangles) & all.lanes;
    light_box bounds = box_around_casters(&triangles.seen, lanes);
    for (unsigned row = 0; row * LANES < (unsigned)job->regions.region_count; row++) {
        const light_boxes *regions = &job->region_boxes[row];
        FOR_EACH_BIT (i, receivers_reached(bounds, regions) & job->face_regions[face][row]) {
            unsigned reaching = casters_reaching(&triangles.seen, light_boxes_get(regions, i));
            dealer->entries[dealer->count] =
                (dealt_cluster){all.cluster, (uint16_t)(reaching & lanes)};
            dealer->places[dealer->count] = (uint8_t)(row * LANES + i);
            dealer->count += (reaching & lanes) != 0;
        }
    }
}

static void deal_triangles(void *user, size_t chunk, int worker) {
    const trace_job *job = user;
    const local_soup *soup = &job->scene->moving;
    triangle_dealer dealer = carve_triangle_dealer(job, &(carver){worker_memory(job, worker)});
    size_t first = chunk * CHUNK_CLUSTERS * LANES, end = soup->size.triangles;
    for (uint16_t index = 0; index < CHUNK_CLUSTERS && first < end; index++, first += LANES) {
        uint32_t triangles[LANES];
        for (uint32_t lane = 0; lane < LANES; lane++) {
            uint32_t wanted = (uint32_t)first + lane, last = (uint32_t)end - 1;
            triangles[lane] = wanted < last ? wanted : last;
        }
        cluster in_scene;
        gather_cluster(soup, triangles, &in_scene);
        dealt_cluster all = {index, (uint16_t)((1U << min_size(LANES, end - first)) - 1)};
        unsigned faces = job->light.kind == SCAPHE_SUN ? 1 : faces_touched(&job->light, &in_scene);
        FOR_EACH_BIT (face, faces & job->used_faces) {
            deal_on_face(job, &dealer, face, &in_scene, all);
        }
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
