// The first pass. Each run of 16 receivers becomes a packet, which is only a box and a place in the
// host's array: most are never read again. A run that is spread out dissolves into singles.
#ifndef SCAPHE_TRACE_KERNEL_DEAL_RECEIVERS_H
#define SCAPHE_TRACE_KERNEL_DEAL_RECEIVERS_H

#include "trace/kernel/receivers.h"

typedef struct receiver_dealer {
    trace_job *job;
    vector_source positions, normals;
    float safe_size; // a receiver whose local coordinates sum to less is within the limit

    region_tally *tallies;
    packet *packets; // the chunk's, in the job's array

    size_t span_count, single_count;
    span *spans;
    single *singles;
    float (*single_points)[2];            // in their faces' views
    uint8_t *span_places, *single_places; // regions; a single's is its face at first
} receiver_dealer;

// The span that is being added to.
typedef struct open_span {
    const light_face *face;
    int region;
    quad limits;
    float widest_packet;
    size_t first;
    quad seen;
    wide low[3], high[3];
} open_span;

static receiver_dealer carve_receiver_dealer(const trace_job *job, carver *from) {
    size_t packets = min_size(divide_up(job->positions.count, LANES), CHUNK_PACKETS);
    receiver_dealer dealer = {0};
    dealer.spans = carve(from, packets, sizeof(span));
    dealer.span_places = carve(from, packets, 1);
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
    unsigned lanes = first_lanes(job->positions.count - first);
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

static void dissolve(receiver_dealer *dealer, size_t first, const vector_rows *rows,
                     unsigned live) {
    const local_light *light = &dealer->job->light;
    size_t count = dealer->single_count;
    while (live) {
        int face = face_of_first(light, rows, live);
        receiver_rows seen;
        see_run(&light->faces[face], rows, &seen);
        unsigned lanes = live & lanes_in_view(&light->faces[face], &seen);
        FOR_EACH_BIT (i, lanes) {
            dealer->singles[count] =
                (single){{seen.position[0][i], seen.position[1][i], seen.position[2][i]},
                         (uint32_t)first + i};
            dealer->single_points[count][0] = seen.u[i];
            dealer->single_points[count][1] = seen.v[i];
            dealer->single_places[count++] = (uint8_t)face;
        }
        live &= (live - 1) & ~lanes; // the first is out of view only if it is at the light, and lit
    }
    dealer->single_count = count;
}

INLINE void start_span(open_span *current, const trace_job *job, int region, size_t first) {
    current->face = &job->light.faces[job->regions.face[region]];
    current->region = region;
    current->limits = job->regions.limits[region];
    current->widest_packet = job->regions.widest_packet[region];
    current->first = first;
    current->seen = (quad){0} - INFINITY;
    _Pragma("GCC unroll 3") for (int axis = 0; axis < 3; axis++) {
        current->low[axis] = wide_splat(INFINITY);
        current->high[axis] = wide_splat(-INFINITY);
    }
}

INLINE void add_to_span(open_span *current, const receiver_rows *rows, quad seen) {
    current->seen = quad_max(current->seen, seen);
    FOR_EACH_PART (lane) {
        _Pragma("GCC unroll 3") for (int axis = 0; axis < 3; axis++) {
            wide position = wide_load(rows->position[axis] + lane);
            current->low[axis] = wide_min(current->low[axis], position);
            current->high[axis] = wide_max(current->high[axis], position);
        }
    }
}

INLINE void end_span(receiver_dealer *dealer, const open_span *current, size_t end) {
    if (end == current->first) {
        return;
    }
    const wide *low = current->low, *high = current->high;
    region_tally *tally = &dealer->tallies[current->region];
    receiver_bounds_join(&tally->bounds,
                         (receiver_bounds){current->seen,
                                           wide_maxima(-low[0], -low[1], -low[2], -low[2]),
                                           wide_maxima(high[0], high[1], high[2], high[2])});
    tally->packets += (uint32_t)(end - current->first);
    dealer->spans[dealer->span_count] =
        (span){(uint16_t)current->first, (uint16_t)(end - current->first)};
    dealer->span_places[dealer->span_count++] = (uint8_t)current->region;
}

INLINE float packet_width(quad seen) {
    return (seen[0] + seen[2]) + (seen[1] + seen[3]);
}

// For a run that does not fit the open span: makes it a packet on its own face and returns its
// region, or else dissolves it and returns -1.
__attribute__((noinline)) static int place_run(receiver_dealer *dealer, size_t first,
                                               const vector_rows *rows, unsigned live, packet *made,
                                               receiver_rows *on_face, quad *seen) {
    const trace_job *job = dealer->job;
    int face = face_of_first(&job->light, rows, live);
    see_run(&job->light.faces[face], rows, on_face);
    if (!(live & ~lanes_in_view(&job->light.faces[face], on_face))) {
        quad sides = *seen = set_packet(made, on_face, live);
        int region = region_of(&job->regions, face,
                               (float[]){(sides[2] - sides[0]) / 2, (sides[3] - sides[1]) / 2});
        if (packet_width(sides) <= job->regions.widest_packet[region]) {
            return region;
        }
    }
    dissolve(dealer, first, rows, live);
    return -1;
}

// Most runs follow the one before into its region, which one comparison confirms.
INLINE bool make_packets_with(receiver_dealer *dealer, size_t start, size_t end, bool all_live) {
    const trace_job *job = dealer->job;
    packet *packets = dealer->packets;
    size_t count = 0;
    open_span current;
    start_span(&current, job, 0, 0);
    for (size_t first = start; first < end; first += LANES) {
        vector_rows rows;
        prefetch_run(&dealer->positions, first + 16 * LANES);
        read_run(&dealer->positions, first, &rows);
        if (__builtin_expect(!run_is_valid(dealer, first, &rows), 0)) {
            return false;
        }
        unsigned live = all_live ? ALL_LANES : live_lanes(dealer, first, &rows);
        if (!live) {
            continue;
        }
        receiver_rows on_face;
        see_run(current.face, &rows, &on_face);
        quad seen = set_packet(&packets[count], &on_face, live);
        if (__builtin_expect(quad_all_at_most(seen, current.limits) &&
                                 packet_width(seen) <= current.widest_packet,
                             1)) {
            add_to_span(&current, &on_face, seen);
        } else {
            receiver_rows on_own_face;
            quad own_seen;
            int region =
                place_run(dealer, first, &rows, live, &packets[count], &on_own_face, &own_seen);
            if (region < 0) {
                continue;
            }
            if (region != current.region) {
                end_span(dealer, &current, count);
                start_span(&current, job, region, count);
            }
            add_to_span(&current, &on_own_face, own_seen);
        }
        packets[count++].first = (uint32_t)first;
    }
    end_span(dealer, &current, count);
    return true;
}

static bool make_packets(receiver_dealer *dealer, size_t start, size_t end) {
    const trace_job *job = dealer->job;
    return !job->normals.data && job->light.kind != SCAPHE_SPOT && end % LANES == 0
               ? make_packets_with(dealer, start, end, true)
               : make_packets_with(dealer, start, end, false);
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

static void deal_spans(const receiver_dealer *dealer, size_t chunk) {
    const trace_job *job = dealer->job;
    uint32_t next[MAX_REGIONS + 1];
    find_starts(dealer->span_places, dealer->span_count, job->regions.region_count,
                job->span_starts[chunk], next);
    span *spans = job->spans + chunk * CHUNK_PACKETS;
    for (size_t i = 0; i < dealer->span_count; i++) {
        spans[next[dealer->span_places[i]]++] = dealer->spans[i];
    }
}

static void deal_singles(const receiver_dealer *dealer, size_t chunk) {
    const trace_job *job = dealer->job;
    size_t count = dealer->single_count;
    const float(*points)[2] = (const float(*)[2])dealer->single_points;
    region_map_find(&job->regions, points, dealer->single_places, count);
    uint32_t next[MAX_REGIONS + 1];
    find_starts(dealer->single_places, count, job->regions.region_count, job->single_starts[chunk],
                next);
    single *singles = job->singles + chunk * CHUNK_RECEIVERS;
    for (size_t i = 0; i < count; i++) {
        uint8_t region = dealer->single_places[i];
        singles[next[region]++] = dealer->singles[i];
        quad position;
        memcpy(&position, &dealer->singles[i], sizeof position); // its last lane is never used
        quad seen = (quad){points[i][0], points[i][1], points[i][0], points[i][1]};
        receiver_bounds_join(&dealer->tallies[region].bounds,
                             (receiver_bounds){seen * (quad){-1, -1, 1, 1}, -position, position});
    }
    for (int region = 0; count && region < job->regions.region_count; region++) {
        dealer->tallies[region].singles += next[region] - job->single_starts[chunk][region];
    }
}

static void deal_receivers(void *user, size_t chunk, int worker) {
    trace_job *job = user;
    const double *origin = job->scene->origin;
    receiver_dealer dealer = carve_receiver_dealer(job, &(carver){worker_memory(job, worker)});
    dealer.job = job;
    dealer.tallies = job->tallies[worker];
    dealer.packets = job->packets + chunk * CHUNK_PACKETS;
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
    deal_spans(&dealer, chunk);
    deal_singles(&dealer, chunk);
}

#endif
