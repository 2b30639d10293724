// The first pass. Each run of 16 receivers becomes a packet, which is only a box and a place in the
// host's array: most are never read again. A run that is spread out dissolves into singles.
#ifndef SCAPHE_TRACE_KERNEL_DEAL_RECEIVERS_H
#define SCAPHE_TRACE_KERNEL_DEAL_RECEIVERS_H

#include "trace/kernel/receivers.h"

typedef struct receiver_dealer {
    trace_job *job;
    vector_source positions, normals;
    float safe_size; // a receiver whose local coordinates sum to less is within the limit

    // Each packet and single has a point in its face's view, and that face; later, its region.
    size_t packet_count, single_count;
    packet *packets;
    single *singles;
    float (*packet_points)[2], (*single_points)[2];
    uint8_t *packet_places, *single_places;
} receiver_dealer;

static receiver_dealer carve_receiver_dealer(const trace_job *job, carver *from) {
    size_t packets = min_size(divide_up(job->positions.count, LANES), CHUNK_PACKETS);
    receiver_dealer dealer = {0};
    dealer.packets = carve(from, packets, sizeof(packet));
    dealer.packet_points = carve(from, packets, sizeof(float[2]));
    dealer.packet_places = carve(from, packets, 1);
    dealer.singles = carve(from, packets * LANES, sizeof(single));
    dealer.single_points = carve(from, packets * LANES, sizeof(float[2]));
    dealer.single_places = carve(from, packets * LANES, 1);
    return dealer;
}

INLINE bool run_is_valid(const receiver_dealer *dealer, size_t first, const vector_rows *rows) {
    unsigned safe = 0;
    FOR_EACH_PART (lane) {
        wide size = wide_abs(wide_load(rows->axis[0] + lane)) +
                    wide_abs(wide_load(rows->axis[1] + lane)) +
                    wide_abs(wide_load(rows->axis[2] + lane));
        safe |= mask_bits(wide_less(size, wide_splat(dealer->safe_size))) << lane;
    }
    const scaphe_points *positions = &dealer->positions.points;
    return safe == ALL_LANES ||
           points_are_positions(positions, first, min_size(LANES, positions->count - first));
}

static unsigned lanes_facing_away(const receiver_dealer *dealer, size_t first,
                                  const vector_rows *positions, unsigned lanes) {
    const local_light *light = &dealer->job->light;
    vector_rows normals;
    read_run(&dealer->normals, first, &normals);
    unsigned facing, away = facing_away(light, positions, &normals, &facing);
    FOR_EACH_BIT (lane, lanes & ~(facing | away)) {
        double normal[3];
        point_read(&dealer->normals.points, first + lane, normal);
        float at[3] = {positions->axis[0][lane], positions->axis[1][lane],
                       positions->axis[2][lane]};
        if (!is_finite_vector(normal)) {
            dealer->job->has_bad_receiver = true;
        } else if (!normal_faces_light(light, normal, at)) {
            away |= 1U << lane;
        }
    }
    return away & lanes;
}

// Answers for the lanes that need no tracing, and returns the others.
INLINE unsigned live_lanes(const receiver_dealer *dealer, size_t first, const vector_rows *rows) {
    const trace_job *job = dealer->job;
    unsigned lanes = (1U << min_size(LANES, job->positions.count - first)) - 1;
    unsigned away = job->normals.data ? lanes_facing_away(dealer, first, rows, lanes) : 0;
    unsigned outside = job->light.kind == SCAPHE_SPOT ? outside_cone(&job->light, rows) & lanes : 0;
    if (outside) {
        darken_run(job, first, outside, SCAPHE_OUTSIDE_CONE);
    }
    if (job->normals.data) {
        darken_run(job, first, away & ~outside, SCAPHE_FACING_AWAY);
    }
    return lanes & ~(away | outside);
}

INLINE int face_of_first(const local_light *light, const vector_rows *rows, unsigned lanes) {
    int lane = __builtin_ctz(lanes);
    return face_of_point(light, rows->axis[0][lane], rows->axis[1][lane], rows->axis[2][lane]);
}

INLINE unsigned lanes_in_view(const light_face *face, const receiver_rows *seen) {
    unsigned lanes = 0;
    FOR_EACH_PART (lane) {
        wide farthest =
            wide_max(wide_abs(wide_load(seen->u + lane)), wide_abs(wide_load(seen->v + lane)));
        lanes |= mask_bits(wide_at_most(farthest, wide_splat(1))) << lane;
    }
    return face->is_sun ? ALL_LANES : lanes;
}

static void dissolve(receiver_dealer *dealer, size_t first, const vector_rows *rows,
                     unsigned live) {
    const local_light *light = &dealer->job->light;
    size_t count = dealer->single_count;
    while (live) {
        int face = face_of_first(light, rows, live);
        receiver_rows seen;
        see_run(&light->faces[face], rows, &seen);
        unsigned lanes = live & (lanes_in_view(&light->faces[face], &seen) | (live & -live));
        FOR_EACH_BIT (i, lanes) {
            dealer->singles[count] =
                (single){{seen.position[0][i], seen.position[1][i], seen.position[2][i]},
                         (uint32_t)first + i};
            dealer->single_points[count][0] = seen.u[i];
            dealer->single_points[count][1] = seen.v[i];
            dealer->single_places[count++] = (uint8_t)face;
        }
        live &= ~lanes;
    }
    dealer->single_count = count;
}

static bool make_packets(receiver_dealer *dealer, size_t start, size_t end) {
    const local_light *light = &dealer->job->light;
    size_t count = 0;
    for (size_t first = start; first < end; first += LANES) {
        vector_rows rows;
        read_run(&dealer->positions, first, &rows);
        if (!run_is_valid(dealer, first, &rows)) {
            return false;
        }
        unsigned live = live_lanes(dealer, first, &rows);
        if (!live) {
            continue;
        }
        int index = face_of_first(light, &rows, live);
        const light_face *face = &light->faces[index];
        receiver_rows seen;
        see_run(face, &rows, &seen);
        if (live & ~lanes_in_view(face, &seen)) {
            dissolve(dealer, first, &rows, live);
            continue;
        }
        packet *made = &dealer->packets[count];
        *made = packet_around(&seen, live);
        made->first = (uint32_t)first;
        dealer->packet_points[count][0] = (made->bounds.low_u + made->bounds.high_u) / 2;
        dealer->packet_points[count][1] = (made->bounds.low_v + made->bounds.high_v) / 2;
        dealer->packet_places[count++] = (uint8_t)index;
    }
    dealer->packet_count = count;
    return true;
}

// Their place becomes the one after the last region, where nobody looks.
static void dissolve_wide_packets(receiver_dealer *dealer) {
    const region_map *regions = &dealer->job->regions;
    for (size_t i = 0; i < dealer->packet_count; i++) {
        const packet *whole = &dealer->packets[i];
        light_box bounds = whole->bounds;
        if (bounds.high_u - bounds.low_u + (bounds.high_v - bounds.low_v) >
            regions->widest_packet[dealer->packet_places[i]]) {
            vector_rows rows;
            read_run(&dealer->positions, whole->first, &rows);
            dissolve(dealer, whole->first, &rows, whole->live);
            dealer->packet_places[i] = (uint8_t)regions->region_count;
        }
    }
}

// Counts the places, and sets `starts` and a copy to deal with.
static void find_starts(const uint8_t *places, size_t count, int region_count, region_starts starts,
                        uint32_t next[MAX_REGIONS + 1]) {
    memset(next, 0, ((size_t)region_count + 1) * sizeof *next);
    for (size_t i = 0; i < count; i++) {
        next[places[i]]++;
    }
    for (uint32_t region = 0, total = 0; region <= (uint32_t)region_count; region++) {
        uint32_t in_region = next[region];
        starts[region] = (uint16_t)total;
        next[region] = total;
        total += in_region;
    }
}

static void deal_to_regions(const receiver_dealer *dealer, size_t chunk, region_tally *tallies) {
    const trace_job *job = dealer->job;
    int region_count = job->regions.region_count;
    uint16_t *packet_starts = job->packet_starts[chunk], *single_starts = job->single_starts[chunk];
    packet *packets = job->packets + chunk * CHUNK_PACKETS;
    single *singles = job->singles + chunk * CHUNK_RECEIVERS;

    uint32_t next[MAX_REGIONS + 1];
    find_starts(dealer->packet_places, dealer->packet_count, region_count, packet_starts, next);
    for (size_t i = 0; i < dealer->packet_count; i++) {
        packets[next[dealer->packet_places[i]]++] = dealer->packets[i];
    }
    find_starts(dealer->single_places, dealer->single_count, region_count, single_starts, next);
    for (size_t i = 0; i < dealer->single_count; i++) {
        singles[next[dealer->single_places[i]]++] = dealer->singles[i];
    }
    for (int region = 0; region < region_count; region++) {
        tallies[region].packets += packet_starts[region + 1] - packet_starts[region];
        tallies[region].singles += single_starts[region + 1] - single_starts[region];
    }
}

// Only moving triangles are dealt by the regions' boxes.
static void widen_regions(const receiver_dealer *dealer, region_tally *tallies) {
    const trace_job *job = dealer->job;
    const light_face *any_face = job->light.faces;
    for (size_t i = 0; i < dealer->packet_count; i++) {
        if (dealer->packet_places[i] < job->regions.region_count) {
            const packet *one = &dealer->packets[i];
            light_box bounds = widened(any_face, one->bounds, one->largest_z);
            light_box_join(&tallies[dealer->packet_places[i]].bounds, &bounds);
        }
    }
    for (size_t i = 0; i < dealer->single_count; i++) {
        float u = dealer->single_points[i][0], v = dealer->single_points[i][1];
        float z = dealer->singles[i].position[2];
        light_box bounds = widened(any_face, (light_box){u, v, u, v, z}, fabsf(z));
        light_box_join(&tallies[dealer->single_places[i]].bounds, &bounds);
    }
}

static void deal_receivers(void *user, size_t chunk, int worker) {
    trace_job *job = user;
    const double *origin = job->scene->origin;
    receiver_dealer dealer = carve_receiver_dealer(job, &(carver){worker_memory(job, worker)});
    dealer.job = job;
    dealer.positions = source_of(job->positions, origin);
    dealer.normals = source_of(job->normals, (const double[3]){0});
    dealer.safe_size = (float)(0.99 * SCAPHE_MAX_COORDINATE -
                               (fabs(origin[0]) + fabs(origin[1]) + fabs(origin[2])));

    size_t start = chunk * CHUNK_RECEIVERS;
    size_t end = min_size(start + CHUNK_RECEIVERS, job->positions.count);
    memset(job->shadows + start, SCAPHE_LIT, end - start);
    if (!make_packets(&dealer, start, end)) {
        job->has_bad_receiver = true;
        return;
    }
    region_map_find(&job->regions, (const float(*)[2])dealer.packet_points, dealer.packet_places,
                    dealer.packet_count);
    dissolve_wide_packets(&dealer);
    region_map_find(&job->regions, (const float(*)[2])dealer.single_points, dealer.single_places,
                    dealer.single_count);
    deal_to_regions(&dealer, chunk, job->tallies[worker]);
    if (job->triangle_chunk_count) {
        widen_regions(&dealer, job->tallies[worker]);
    }
}

#endif
